import { formatDuration } from "../../../clock/duration";
import type { TraceRecord } from "../../../trace/records";
import type { Findings, Trial } from "../trial";

// Findings about probes and hooks, which more than one trial can bring to light.

/** An exec's ID says nothing, and would make each report differ from the last. */
function withoutId(message: string): string {
  return message.replace(/ "[0-9a-f]{64}"/, "");
}

export function judgeHook(trial: Trial, { container, hook, error = "" }: TraceRecord<"hook.finished">): Findings {
  const consequence =
    hook === "preStop" ? "so the kubelet stops the container without it" : "so the kubelet kills the container";
  return [
    trial.finding("hook-fails", trial.locate(`lifecycle.${hook}`, container), {
      container,
      evidence: `The ${hook} hook fails, ${consequence}: ${withoutId(error).replace(/^.*? failed - error: |, message: ".*$/gs, "")}`,
      fix: /unable to start container process/.test(error)
        ? "The image lacks that program. To wait, use the `sleep` action, which runs in the kubelet."
        : "Fix the hook, or remove it.",
      guesses: trial.guesses(["shell"], container),
    }),
  ];
}

function judgeProbe(trial: Trial, record: TraceRecord<"probe.finished">): Findings {
  const { container, probe, result, output, took, timeout, delayedBy } = record;
  const guesses = trial.guesses(["hang", "shell"], container, probe);
  if (delayedBy && took > timeout) {
    const when = guesses.some((id) => id.startsWith("hang:")) ? "When the process hangs, the" : "The";
    return [
      trial.finding("probe-timeout-not-held", trial.locate(`${probe}Probe.exec.command`, container), {
        container,
        evidence:
          `${when} ${probe} probe takes ${formatDuration(took)} despite its timeout of ${formatDuration(timeout)}: ` +
          `a child of its command keeps the output open, and ${trial.sim.settings.runtime} waits for that.`,
        fix: "Run the command without a shell, start it with `exec`, or limit each child process with `timeout`.",
        guesses,
      }),
    ];
  }
  if (result !== "error") return [];
  const namesNoPort = output.startsWith("strconv.Atoi");
  return [
    trial.finding("probe-never-runs", trial.locate(`${probe}Probe`, container), {
      container,
      evidence: `The ${probe} probe cannot be run, and the kubelet discards every result: ${withoutId(output)}`,
      fix: namesNoPort
        ? "Give one of this container's ports the name that the probe uses, or use the port's number."
        : "Use a command that the image has, or an httpGet, tcpSocket or grpc probe.",
      guesses: namesNoPort ? [] : guesses,
    }),
  ];
}

/** The probes that fail or are held up. One whose container is on its way out is not at fault. */
export function watchProbes(trial: Trial): TraceRecord<"probe.finished">[] {
  return trial.watch(
    "probe.finished",
    ({ container, result, delayedBy }) =>
      delayedBy ?? (result === "failure" || (result === "error" && trial.runOf(container)?.state === "running")),
  );
}

/** The first record about each probe, of those that show something wrong with it. */
export function judgeProbes(trial: Trial, records: readonly TraceRecord<"probe.finished">[]): Findings {
  const odd = records.filter(({ result, delayedBy }) => result === "error" || delayedBy);
  const first = new Map(odd.toReversed().map((record) => [`${record.container}/${record.probe}`, record]));
  return [...first.values()].flatMap((record) => judgeProbe(trial, record));
}
