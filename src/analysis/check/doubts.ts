// What the trials had to assume, where that is worth a warning or a note.
import { isOpen, type Assumption, type AssumptionKind } from "../../trace/assumptions";
import { about, type Workload } from "./inventory";
import type { Finding, FindingId } from "./report";
import type { Findings } from "./trial";

/** The notes of the simulator that can tell of a fault in the input, each with its rule and what settles it. */
const NOTES: Readonly<Partial<Record<AssumptionKind, readonly [FindingId, string]>>> = {
  port: ["port-undeclared", "Declare the port in the manifest, or set `ports` in the app's behaviour."],
  absent: ["object-not-in-input", "Add it to the input, or accept the note."],
  signal: ["signal-assumed", "Set `onSignal` and `entrypoint` in the app's behaviour."],
  command: ["command-assumed", "Give the container a command, or set the image's `entrypoint` in its behaviour."],
  imageUser: ["image-user-assumed", "Set `runAsUser`, or set `imageUser` in the app's behaviour."],
  needs: ["need-without-effect", "In the behaviour's `needs`, fix the entry's name or its `for`."],
  usage: ["usage-unbounded", "Give the container a limit."],
  unenforced: ["policy-unenforced", "Check the policy with another tool, and accept the note."],
};

export function notesOn(workload: Workload, assumptions: readonly Assumption[]): Finding[] {
  return assumptions.flatMap(({ id, kind, message, accepted }): Finding[] => {
    const [rule, fix] = NOTES[kind] ?? [];
    if (!rule || !fix || accepted) return [];
    return [{ id: rule, level: "note", ...about(workload), evidence: `${id}: ${message}`, fix, guesses: [] }];
  });
}

/** Unlike a guess about the app, which only moves a figure, one about scheduling can hide a pod that never starts. */
export function judgeScheduling(workload: Workload, assumptions: readonly Assumption[], others: Findings): Findings {
  // Only a pod that is stuck makes the warning needless. Another fault may be fixed or ignored, and the guess remain.
  const stuck = others.filter(({ id }) => id === "start-fails" || id === "rollout-stalls");
  const told = new Set(stuck.flatMap(({ guesses }) => guesses));
  const guesses = assumptions.filter((each) => isOpen(each) && each.kind === "scheduling" && !told.has(each.id));
  if (guesses.length === 0) return [];
  return [
    {
      id: "scheduling-guessed",
      ...about(workload),
      evidence: `Its figures are correct only if the guess about how its pods are scheduled is right. ${guesses.map(({ message }) => message).join(" ")}`,
      fix: "Add what is missing to the input or, if the guess is right, list it under `accept` in the behaviour file.",
      guesses: guesses.map(({ id }) => id),
    },
  ];
}
