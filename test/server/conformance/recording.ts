import { readFileSync, writeFileSync } from "node:fs";
import type { Transcript } from "./transcript";

export interface Recording {
  kubernetesVersion: string;
  recordedOn: string;
  topics: Transcript;
}

const FILE = new URL("recording.json", import.meta.url);

export const readRecording = (): Recording => JSON.parse(readFileSync(FILE, "utf8"));

const block = <Value>(entries: Record<string, Value>, format: (value: Value) => string): string =>
  `{\n${Object.entries(entries)
    .map(([key, value]) => `${JSON.stringify(key)}:${format(value)}`)
    .join(",\n")}\n}`;

/** An answer to a line, so that a diff shows which ones changed. */
export function writeRecording({ topics, ...origin }: Recording): void {
  const answers = block(topics, (topic) => block(topic, JSON.stringify));
  writeFileSync(FILE, `${JSON.stringify(origin).slice(0, -1)},"topics":${answers}}\n`);
}
