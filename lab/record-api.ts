import { isDeepStrictEqual } from "node:util";
import { program } from "commander";
import { writeRecording } from "../test/server/conformance/recording";
import type { Transcript } from "../test/server/conformance/transcript";
import { LabError, runCommand } from "./error";
import { DEFAULT_VERSION, runScript } from "./script";

const SCRIPT = new URL("scripts/transcribe.ts", import.meta.url);

function* differences(first: Transcript, second: Transcript): Iterable<string> {
  for (const [topic, answers] of Object.entries(first)) {
    for (const [name, answer] of Object.entries(answers)) {
      const other = second[topic]?.[name];
      if (!isDeepStrictEqual(answer, other))
        yield [`${topic}: ${name}`, JSON.stringify(answer), JSON.stringify(other)].join("\n    ");
    }
  }
}

async function record(): Promise<void> {
  const { result: topics, ranOn } = await runScript<Transcript>(SCRIPT);
  const { result: again } = await runScript<Transcript>(SCRIPT);
  const unsteady = [...differences(topics, again)];
  if (unsteady.length > 0) throw new LabError(["two real clusters gave different answers:", ...unsteady].join("\n  "));

  writeRecording({ kubernetesVersion: DEFAULT_VERSION, recordedOn: ranOn, topics });
  console.log(`${Object.values(topics).flatMap(Object.keys).length} answers recorded`);
}

program
  .name("npm run record:api --")
  .description("Sends the requests of test/server/conformance to two real clusters, and records their answers.")
  .action(() => runCommand(record));
await program.parseAsync();
