import type { Clock } from "../clock/clock";
import type { UsageLine, UsedResource } from "../process/usage";
import { OomKiller } from "./oom-killer";
import type { Sandbox } from "./sandbox";

/** The memory and disk that a machine's processes use. Where none declares any, this does no work. */
export class MachineUsage {
  /** The pods in which a running process declares what it uses. */
  readonly declaring = new Set<Sandbox>();
  /** Set by the kubelet. */
  onChange: ((sandbox: Sandbox) => void) | undefined;

  /** The limit of the cgroup that holds all pods. */
  #podsMemory = Infinity;
  #oomKiller: OomKiller | undefined;

  /** @param all Every pod of the machine. */
  constructor(
    private readonly clock: Clock,
    private readonly all: ReadonlyMap<string, Sandbox>,
  ) {}

  lines(resource: UsedResource): UsageLine[] {
    return [...this.declaring].flatMap(({ running }) => running.map((run) => run.uses(resource)));
  }

  limitPods(memory: number): void {
    if (memory === this.#podsMemory) return;
    this.#podsMemory = memory;
    if (this.declaring.size > 0) this.#plan();
  }

  /** A process of the pod has started or ended, or has new limits. */
  changed(sandbox: Sandbox): void {
    const declares = sandbox.status.containers.some(({ run }) => run.declaresUsage && !run.exit);
    if (!declares && this.declaring.size === 0) return;
    if (declares) this.declaring.add(sandbox);
    else this.declaring.delete(sandbox);
    this.#plan();
    this.onChange?.(sandbox);
  }

  #plan(): void {
    this.#oomKiller ??= new OomKiller(this.clock);
    // A process that uses next to nothing can still be the one that is killed, when the whole node is full.
    const exposed = this.#podsMemory === Infinity ? this.declaring : this.all.values();
    this.#oomKiller.plan([...exposed], this.#podsMemory);
  }
}
