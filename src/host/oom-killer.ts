import type { Clock, Timer } from "../clock/clock";
import { podMemoryBytes } from "../objects/memory-limit";
import { bytesOf, formatRoughBytes } from "../objects/quantity";
import { firstAbove, usedAt } from "../process/usage";
import type { ContainerRun } from "./container-run";
import { oomScoreAdjustment } from "./oom-score";
import type { Sandbox } from "./sandbox";

interface Process {
  readonly sandbox: Sandbox;
  readonly run: ContainerRun;
}

/** Processes that share a memory limit. */
interface Cgroup {
  readonly members: readonly Process[];
  readonly limit: number;
  /** As in "its pod reached its memory limit". */
  readonly whose: "it" | "its pod" | "the node's pods";
}

/** A limit of 0 is no limit. */
function limitOf(text: string | undefined): number {
  return bytesOf(text ?? 0) || Infinity;
}

function processesOf(sandbox: Sandbox): Process[] {
  return sandbox.running.map((run) => ({ sandbox, run }));
}

/** A container comes before its pod, which may have the very same limit. */
function cgroupsOf(sandbox: Sandbox): Cgroup[] {
  const members = processesOf(sandbox);
  const ofContainers = members.map((member): Cgroup => {
    return { members: [member], limit: limitOf(member.run.resources.limits?.memory), whose: "it" };
  });
  return [...ofContainers, { members, limit: podMemoryBytes(sandbox.cgroup), whose: "its pod" }];
}

function describe({ limit, whose }: Cgroup, { allocated }: Sandbox): string {
  if (whose === "it") return `it reached its memory limit of ${formatRoughBytes(limit)}`;
  if (whose === "its pod" && limit < podMemoryBytes(allocated))
    return `its pod still had the memory limit of ${formatRoughBytes(limit)}, which only a resize of a running container changes`;
  const full =
    whose === "its pod"
      ? `its pod reached its memory limit of ${formatRoughBytes(limit)}`
      : `the node's pods filled its ${formatRoughBytes(limit)} before the kubelet could evict one`;
  return `${full}, and it had the highest OOM score`;
}

/** The kernel's answer to a full cgroup. It acts at once, with or without a kubelet. */
export class OomKiller {
  readonly #timer: Timer;
  #full: Cgroup | undefined;
  #nodeMemory = Infinity;

  constructor(private readonly clock: Clock) {
    this.#timer = clock.timer(() => this.#kill());
  }

  /** Works out which cgroup will be full first. Only a change of the processes or their limits can alter that. */
  plan(sandboxes: readonly Sandbox[], nodeMemory: number): void {
    const ofNode: Cgroup = { members: sandboxes.flatMap(processesOf), limit: nodeMemory, whose: "the node's pods" };
    let first = Infinity;
    this.#full = undefined;
    this.#nodeMemory = nodeMemory;
    for (const cgroup of [...sandboxes.flatMap(cgroupsOf), ofNode]) {
      const lines = cgroup.members.map(({ run }) => run.uses("memory"));
      const fullAt = firstAbove(lines, cgroup.limit, this.clock.now);
      if (fullAt >= first) continue;
      first = fullAt;
      this.#full = cgroup;
    }
    this.#timer.set(first);
  }

  #kill(): void {
    const cgroup = this.#full;
    if (!cgroup) return;
    const score = ({ sandbox, run }: Process): number => {
      const share = usedAt(run.uses("memory"), this.clock.now) / cgroup.limit;
      const container = { ...run.spec.container, resources: run.resources };
      return 1000 * share + oomScoreAdjustment(sandbox.pod, container, this.#nodeMemory);
    };
    const { run, sandbox } = cgroup.members.reduce((worst, member) => (score(member) > score(worst) ? member : worst));
    this.clock.because(run.lastChange, () => run.end(137, "oom", "OOMKilled", describe(cgroup, sandbox)));
  }
}
