import { mismatches } from "./compare";
import { factsOf } from "./facts";
import type { Folder } from "./folder";
import type { TraceLine } from "./trace";
import { invented, linesOf, unsaid } from "./wording";

/** How a trace, simulated or real, departs from the recording and the wording of a scenario, a sentence each. */
export function departures(trace: TraceLine[], folder: Folder, name: string): string[] {
  const recording = folder.readRecording(name);
  const wording = folder.readWording(name);
  const said = linesOf(trace);
  // Only a recording of whole objects comes with every Event that its takes had.
  const isWhole = recording.topics?.includes("status");
  return [
    ...mismatches(factsOf(trace, recording.topics), recording),
    ...unsaid(said, wording),
    ...(isWhole ? invented(said, wording) : []),
  ];
}
