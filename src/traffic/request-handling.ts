import type { ContainerRun, Exit } from "../host/container-run";
import type { Dependency } from "../host/dependency";
import { neededContainers } from "../host/needs";
import type { Sandbox } from "../host/sandbox";
import { allContainers } from "../objects/pod";
import type { Failure, Fault } from "./outcomes";
import { processServing, type Server } from "./ports";

/** From `from` up to, but without, `to`. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/** What a pod does with the requests that reach it, unless something happens that its behaviour did not predict. */
export interface RequestHandling {
  readonly faults: readonly (Span & { readonly fault: Fault })[];
  /** When it takes requests on, and the processes that they depend on, the serving one first. */
  readonly accepts?: Span & { readonly runs: readonly [ContainerRun, ...ContainerRun[]] };
  /** The serving process, if it goes on serving the connections that are in use at the end of `accepts`. */
  readonly keeper?: ContainerRun;
}

function describeExit({ endedBy, code }: Exit): string {
  return {
    itself: `exited with code ${code}`,
    stopSignal: "exited after it was told to stop",
    SIGKILL: "was killed when its grace period ran out",
    oom: "was killed for lack of memory",
    crash: "crashed",
    powerLoss: "ended when its node lost power",
  }[endedBy];
}

function describeContainer(name: string, serving: string): string {
  return name === serving ? `The container "${name}"` : `The container "${name}", which "${serving}" needs,`;
}

export function always(fault: Fault): RequestHandling {
  return { faults: [{ from: 0, to: Infinity, fault }] };
}

/** What a process lacks that keeps it from serving. */
function missingNeed(run: ContainerRun): Dependency | undefined {
  return run.blockedBy ?? run.spec.needs.missingFor("requests");
}

export function handlingOf(sandbox: Sandbox, server: Server): RequestHandling {
  const [asked, listener] = [sandbox.run(server.container), processServing(sandbox, server)];
  if (asked && !listener)
    return always({
      outcome: "refused",
      cause: `Nothing in the pod listened on port ${server.port}.`,
      record: asked.lastChange,
    });

  const serving = listener?.spec.container.name ?? server.container;
  const refused = (name: string, what: string, record?: number): Fault => ({
    outcome: "refused",
    cause: `${describeContainer(name, serving)} ${what}.`,
    record,
  });
  const runs: ContainerRun[] = [];
  const names = new Set([serving]);
  for (const name of names) {
    const run = sandbox.run(name);
    if (!run) {
      const exists = allContainers(sandbox.pod.spec).some((container) => container.name === name);
      return always(refused(name, exists ? "had not started" : "is not in the pod"));
    }
    if (run.exit) return always(refused(name, describeExit(run.exit), run.lastChange));
    const missing = missingNeed(run);
    if (missing) return always(refused(name, `needs ${missing.about.subject}, which was down`, missing.lastChange));
    runs.push(run);
    for (const needed of neededContainers(run.spec.program.declared)) names.add(needed);
  }

  const refusedBy = (run: ContainerRun, what: string): Fault => refused(run.spec.container.name, what, run.lastChange);
  const slowest = runs.reduce((a, b) => (b.listensAt > a.listensAt ? b : a));
  const closing = runs.reduce((a, b) => (b.closesPortAt < a.closesPortAt ? b : a));
  const open = { from: Math.min(slowest.listensAt, closing.closesPortAt), to: closing.closesPortAt };
  const early = { from: 0, to: open.from, fault: refusedBy(slowest, "was not listening yet") };
  const late = { from: open.to, to: Infinity, fault: refusedBy(closing, "had closed its port") };
  const hung = runs.find((run) => run.hung);
  if (hung)
    return { faults: [early, { ...open, fault: { ...refusedBy(hung, "was hung"), outcome: "timedOut" } }, late] };

  const recoveries = runs.flatMap(({ spec }) => spec.needs.for("requests").map(({ upSince }) => upSince));
  const failing = runs.reduce((a, b) => (b.health.failsRequestsAt < a.health.failsRequestsAt ? b : a));
  const to = Math.min(Math.max(open.from, failing.health.failsRequestsAt), open.to);
  const from = Math.min(Math.max(open.from, ...recoveries), to);
  const accepts = { from, to, runs: runs as [ContainerRun] };
  if (to < open.to) {
    const fault: Fault = { ...refusedBy(failing, "was shutting down, and answered with errors"), outcome: "errored" };
    return { faults: [early, { from: to, to: open.to, fault }, late], accepts };
  }
  const keeps = closing === runs[0] && closing.health.idleTimeout !== undefined;
  return { faults: [early, late], accepts, keeper: keeps ? closing : undefined };
}

/** What happens to the requests in flight, if one of the processes that they depend on has ended, hung or lost a need. */
export function interruptionOf(runs: readonly [ContainerRun, ...ContainerRun[]]): Fault | undefined {
  const run = runs.find((each) => each.exit || each.hung || missingNeed(each));
  if (!run) return undefined;
  const container = describeContainer(run.spec.container.name, runs[0].spec.container.name);
  const fault = (outcome: Failure, what: string): Fault => ({
    outcome,
    cause: `${container} ${what}, with requests in flight.`,
    record: run.lastChange,
  });
  if (run.exit) return fault("cut", describeExit(run.exit));
  return run.hung ? fault("timedOut", "hung") : fault("cut", `lost ${missingNeed(run)?.about.subject}`);
}
