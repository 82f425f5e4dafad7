import { formatDuration } from "../../clock/duration";
import { whyNotPassed } from "../../render/describe";
import type { ProbeKind, TraceRecord } from "../../trace/records";
import { ofType, sentence, when, type Evidence } from "./evidence";

type Result = TraceRecord<"probe.finished">;

const MOST_TIMES = 5;

function aside(result: Result): string {
  const gist = whyNotPassed(result);
  return gist && ` (${gist})`;
}

function timesOf(results: readonly Result[]): string {
  const isMany = results.length > MOST_TIMES;
  const named = isMany ? [...results.slice(0, 1), ...results.slice(-1)] : results;
  const times = named.map(({ at }) => formatDuration(at));
  if (isMany) return `${results.length} times from ${times.join(" to ")}`;
  return `at ${new Intl.ListFormat("en-GB").format(times)}`;
}

/** The failures by which a probe reached its threshold, as a clause. */
export function failuresBehind(evidence: Evidence, threshold: TraceRecord<"probe.changed">): string {
  const failures: Result[] = [];
  for (const cause of evidence.causesOf(threshold)) {
    if (cause.type === "probe.finished" && cause.probe === threshold.probe && cause.result === "failure")
      failures.unshift(cause);
    if (failures.length === threshold.count || cause.type === "container.started") break;
  }
  const last = failures.at(-1);
  const count = threshold.count > failures.length ? ` ${threshold.count} times in a row, the last` : "";
  return `its ${threshold.probe} probe failed${count} ${last ? timesOf(failures) + aside(last) : when(threshold)}`;
}

function overrun(last: Result, results: readonly Result[]): string[] {
  const { probe, took, timeout, delayedBy } = last;
  const why =
    delayedBy === "kubeletDeadline"
      ? `The runtime did not answer, as happens when a child of the probe holds its output open, so the kubelet gave up at its own deadline: the timeout plus its runtimeRequestTimeout of ${formatDuration(took - timeout)}.`
      : delayedBy === "child"
        ? "A child of the probe's process held its output open, and the runtime waited for that to close."
        : "The runtime did not end it at the timeout.";
  const others = results.filter((each) => each.took > timeout).length - 1;
  return [
    `The ${probe} probe that ended ${when(last)} took ${formatDuration(took)}, though its timeout is ${formatDuration(timeout)}${others > 0 ? `, and ${others} more overran too` : ""}.`,
    why,
    "No probe starts while the one before it runs.",
  ];
}

/** Probes keep to their period, but for those that a sync of the pod sets off. */
function unevenGaps(results: readonly Result[], period: number): string[] {
  const starts = results.map(({ at, took }) => at - took);
  const gaps = starts.slice(1).map((start, index) => start - (starts[index] ?? 0));
  const shortest = gaps.reduce((least, gap) => Math.min(least, gap), Infinity);
  if (shortest >= period) return [];
  return [
    `Some probes start as little as ${formatDuration(shortest)} apart, not every ${formatDuration(period)}, because each sync of the pod also runs the readiness probe of an unready container.`,
  ];
}

/** Passing probes are seldom in the trace, but a threshold tells how many failures in a row led to it. */
function sinceLastPass(
  failures: readonly Result[],
  change: TraceRecord<"probe.changed"> | undefined,
): readonly Result[] {
  if (!change) return failures;
  const before = failures.filter(({ at }) => at <= change.at).length;
  return failures.slice(change.result === "success" ? before : Math.max(0, before - change.count));
}

/** How one probe has fared in a run, if it is failing or has overrun. */
export function explainProbe(run: readonly TraceRecord[], probe: ProbeKind, period: number, now: number): string[] {
  const results = ofType(run, "probe.finished").filter((each) => each.probe === probe);
  const change = ofType(run, "probe.changed").findLast((each) => each.probe === probe);
  const failures = sinceLastPass(
    results.filter(({ result }) => result !== "success"),
    change,
  );
  const [last, slow] = [failures.at(-1), results.findLast(({ took, timeout }) => took > timeout)];
  const lines: string[] = [];
  if (last) {
    const verb = last.result === "error" ? "errored, which counts as neither a success nor a failure," : "failed";
    const held = last.took === last.timeout && `, cut off at its timeout of ${formatDuration(last.timeout)}`;
    const isOver = !slow && now > last.at + period + last.timeout && ", and not since";
    lines.push(sentence(`its ${probe} probe ${verb} ${timesOf(failures)}`, held, aside(last), isOver));
  }
  if (slow) return [...lines, ...overrun(slow, results)];
  return probe === "readiness" && last?.took ? [...lines, ...unevenGaps(failures, period)] : lines;
}
