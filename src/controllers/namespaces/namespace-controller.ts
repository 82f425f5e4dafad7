import { whatHolds } from "../../apiserver/held";
import { CONTENT_FINALIZER } from "../../apiserver/namespaces";
import { MINUTE, SECOND } from "../../clock/duration";
import { Grid } from "../../clock/grid";
import { withCondition } from "../../objects/conditions";
import { isPod, isTerminal, isTerminating } from "../../objects/pod";
import type { Namespace } from "../../objects/schemas/namespace";
import { parseTime } from "../../objects/time";
import type { KubeObject } from "../../objects/types";
import type { ControlPlane } from "../control-plane";
import { WorkQueue } from "../work-queue";
import { backOff } from "../workloads/backoff";
import { namespaceConditions } from "./conditions";

/** After each change of a terminating Namespace, so that every API server has heard of it. */
const SETTLING_TIME = 5 * SECOND;
/** How many seconds upstream expects any finalizer to take. */
const FINALIZER_ESTIMATE = 15;
const FIRST_BACK_OFF = 5;
const LONGEST_BACK_OFF = MINUTE;

/** What is kept of one Namespace's deletion. */
interface Termination {
  readonly name: string;
  /** The passes that found pods which should have gone by then. */
  failures: number;
  /** The instants of its retries, while they would all find the same and so are not made. */
  parked?: Grid;
  decision?: string;
}

function hasFinalizers({ metadata }: KubeObject): boolean {
  return !!metadata.finalizers?.length;
}

/** Empties a terminating Namespace, and then lets it go. Upstream only polls, so the end comes at a retry. */
export class NamespaceController {
  /** By the Namespace's name. */
  readonly #terminations = new Map<string | undefined, Termination>();
  readonly #queue: WorkQueue<Termination>;

  constructor(private readonly cluster: ControlPlane) {
    const { api, clock } = cluster;
    this.#queue = new WorkQueue(clock, (termination) => this.#sync(termination));
    api.of("Namespace").watch((previous, current) => this.#onNamespace(previous, current));
    api.watch((previous, current) => {
      if (this.#terminations.size > 0 && previous) this.#onContent(previous, current);
    });
  }

  #onNamespace(previous: KubeObject | undefined, current: KubeObject | undefined): void {
    const name = (current ?? previous)?.metadata.name ?? "";
    const termination = this.#terminations.get(name) ?? { name, failures: 0 };
    if (!current || !isTerminating(current) || !(current as Namespace).spec.finalizers?.includes(CONTENT_FINALIZER)) {
      this.#queue.cancelDelayed(termination);
      this.#terminations.delete(name);
      return;
    }
    this.#terminations.set(name, termination);
    this.#unpark(termination);
    this.#queue.addAt(termination, this.cluster.clock.now + SETTLING_TIME);
  }

  #onContent({ metadata }: KubeObject, current: KubeObject | undefined): void {
    const termination = this.#terminations.get(metadata.namespace);
    if (termination && (!current || current.metadata.finalizers !== metadata.finalizers)) this.#unpark(termination);
  }

  #unpark(termination: Termination): void {
    if (termination.parked) this.#queue.addAt(termination, termination.parked.after(this.cluster.clock.now));
    termination.parked = undefined;
  }

  #sync(termination: Termination): void {
    const { api, clock, rules } = this.cluster;
    const { name } = termination;
    const namespace = api.of("Namespace").get("", name) as Namespace | undefined;
    if (!namespace || this.#terminations.get(name) !== termination) return;

    const grace = this.#graceLeft(namespace);
    const remaining = this.#deleteContent(name);
    const pods = remaining.filter(isPod);
    const podsAreOverdue = pods.length > 0 && grace === 0 && !pods.some(hasFinalizers);
    // While it waits for pods, upstream does not count what is left, and so reports that nothing is.
    const reported = rules.orderedNamespaceDeletion && pods.length > 0 ? [] : remaining;
    const status = namespaceConditions(name, reported, podsAreOverdue).reduce(
      (before, condition) => withCondition(before, condition, clock.wallTime),
      namespace.status,
    );
    const updated = api.updateStatus(namespace, status);
    if (remaining.length === 0) api.finalizeNamespace(updated, CONTENT_FINALIZER);
    this.#explain(termination, updated);
    if (remaining.length === 0) return;

    if (podsAreOverdue) {
      const delay = backOff(++termination.failures, FIRST_BACK_OFF, LONGEST_BACK_OFF);
      return this.#retry(termination, delay, delay === LONGEST_BACK_OFF && updated === namespace);
    }
    const forPods = pods.length > 0 ? grace : 0;
    const awaitsFinalizers = remaining.some((object) => !isPod(object) || grace === 0);
    const estimate = Math.max(forPods, awaitsFinalizers ? FINALIZER_ESTIMATE : 0);
    this.#retry(termination, (Math.floor(estimate / 2) + 1) * SECOND, forPods === 0 && updated === namespace);
  }

  /** The longest grace period of a pod that has not ended, or 0 once the Namespace has been terminating that long. */
  #graceLeft({ metadata: { name, deletionTimestamp = "" } }: Namespace): number {
    const { api, clock } = this.cluster;
    const running = api.pods.list(name).filter((pod) => !isTerminal(pod));
    const longest = running.reduce((most, { spec }) => Math.max(most, spec.terminationGracePeriodSeconds), 0);
    return clock.wallTime - parseTime(deletionTimestamp) < longest * SECOND ? longest : 0;
  }

  /** Returns what it deleted and is still there. */
  #deleteContent(name: string): KubeObject[] {
    const { api, rules } = this.cluster;
    const deleteAll = (objects: readonly KubeObject[]): KubeObject[] => {
      for (const object of objects) if (api.latest(object)) api.delete(object, { cascade: "background" });
      return objects.flatMap((object) => api.latest(object) ?? []);
    };
    const pods = rules.orderedNamespaceDeletion ? deleteAll(api.pods.list(name)) : [];
    if (pods.length > 0) return pods;
    api.events.deleteIn(name);
    return deleteAll(api.inNamespace(name));
  }

  /** @param isSteady Every retry from now on would find the same, and wait as long. */
  #retry(termination: Termination, delay: number, isSteady: boolean): void {
    const { now } = this.cluster.clock;
    if (isSteady) termination.parked = new Grid(now, delay);
    else this.#queue.addAt(termination, now + delay);
  }

  #explain(termination: Termination, namespace: Namespace): void {
    const { api, trace } = this.cluster;
    const latest = api.latest(namespace);
    if (!latest) return;
    const message = `It is terminating, ${whatHolds(api, latest)}.`;
    if (message === termination.decision) return;
    termination.decision = message;
    const [type, subject] = ["controller.decided", `namespace/${termination.name}`] as const;
    trace.recordAside(type, () => ({ type, subject, message }));
  }
}
