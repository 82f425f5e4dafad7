import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Recording } from "./compare";
import { parseTrace, type TraceLine } from "./trace";
import type { Wording } from "./wording";

/** The number of a take that has no part in the recording, and shows how well a real cluster matches it. */
export const FURTHER_TAKE = 0;

const SOMETIMES = "sometimes: ";

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** A folder of `scenarios/NAME.yaml`, `recordings/NAME.json`, `wording/NAME.txt` and `takes/NUMBER/NAME.jsonl`. */
export class Folder {
  constructor(readonly path: string = fileURLToPath(new URL(".", import.meta.url))) {}

  namesIn(part: "scenarios" | "recordings" | "wording" | "takes"): string[] {
    const path = join(this.path, part);
    return existsSync(path) ? readdirSync(path).map((file) => basename(file).replace(/\.\w+$/, "")) : [];
  }

  readScenario(name: string): string {
    return readFileSync(join(this.path, "scenarios", `${name}.yaml`), "utf8");
  }

  /** Takes of an earlier text are no evidence for this one, so they go. */
  writeScenario(name: string, text: string): void {
    if (this.namesIn("scenarios").includes(name) && this.readScenario(name) !== text) this.removeTakes(name);
    write(join(this.path, "scenarios", `${name}.yaml`), text);
  }

  readRecording(name: string): Recording {
    return JSON.parse(readFileSync(join(this.path, "recordings", `${name}.json`), "utf8"));
  }

  /** One fact to a line, so that a diff can be read. */
  writeRecording(name: string, { facts, ...head }: Recording): void {
    const lines = Object.entries(facts).map(([key, fact]) => `${JSON.stringify(key)}:${JSON.stringify(fact)}`);
    const text = `${JSON.stringify(head).slice(0, -1)},"facts":{\n${lines.join(",\n")}\n}}\n`;
    write(join(this.path, "recordings", `${name}.json`), text);
  }

  /** Some recordings have no wording. */
  readWording(name: string): Wording {
    const path = join(this.path, "wording", `${name}.txt`);
    const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n").filter(Boolean) : [];
    return {
      always: lines.filter((line) => !line.startsWith(SOMETIMES)),
      sometimes: lines.filter((line) => line.startsWith(SOMETIMES)).map((line) => line.slice(SOMETIMES.length)),
    };
  }

  writeWording(name: string, { always, sometimes }: Wording): void {
    const lines = [...always, ...sometimes.map((line) => SOMETIMES + line)];
    write(join(this.path, "wording", `${name}.txt`), lines.map((line) => `${line}\n`).join(""));
  }

  hasTake(name: string, take: number): boolean {
    return existsSync(this.takePath(name, take));
  }

  readTake(name: string, take: number): TraceLine[] {
    return parseTrace(readFileSync(this.takePath(name, take), "utf8"));
  }

  writeTake(name: string, take: number, trace: TraceLine[]): void {
    write(this.takePath(name, take), trace.map((line) => `${JSON.stringify(line)}\n`).join(""));
  }

  removeTakes(name: string): void {
    for (const take of this.namesIn("takes")) rmSync(this.takePath(name, Number(take)), { force: true });
  }

  private takePath(name: string, take: number): string {
    return join(this.path, "takes", String(take), `${name}.jsonl`);
  }
}
