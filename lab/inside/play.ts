import { setTimeout as sleep } from "node:timers/promises";
import type { KubernetesObject, V1Node, V1NodeList, V1VolumeMountStatus } from "@kubernetes/client-node";
import { MINUTE, parseDuration } from "../../src/clock/duration";
import { MACHINE_FIELDS } from "../../test/conformance/status";
import type { Observation, TraceLine } from "../../test/conformance/trace";
import { manifestsOf, type Scenario } from "../scenario";
import { api, pathOf } from "./api";
import { LAB_VOLUME } from "./cast";
import type { Namespaces } from "./namespaces";
import { Puppeteer } from "./puppeteer";
import { takeStep, type Stage } from "./steps";

const KEPT_OF_SPEC = ["nodeName", "taints", "unschedulable", "replicas", "hard", "volumeName"];
/** Owners before what they own, so that nothing is replaced. */
const CLEARING_ORDER = ["cronjob", "deployment", "replicaset", "statefulset", "daemonset", "job", "pod"];

function withoutLabFields(key: string, value: unknown): unknown {
  if (key === "managedFields" || MACHINE_FIELDS.includes(key)) return undefined;
  if (key !== "volumeMounts") return value;
  const own = (value as V1VolumeMountStatus[]).filter(({ name }) => name !== LAB_VOLUME);
  return own.length > 0 ? own : undefined;
}

/** The object without what the lab added or what only describes this machine. */
export function trimmed(object: KubernetesObject): KubernetesObject {
  const copy = JSON.parse(JSON.stringify(object, withoutLabFields));
  copy.spec &&= Object.fromEntries(Object.entries(copy.spec).filter(([key]) => KEPT_OF_SPEC.includes(key)));
  if (copy.kind !== "Node") return copy;
  const { conditions, volumesAttached, volumesInUse } = (copy as V1Node).status ?? {};
  const kept = conditions?.filter(({ type, status }) => type === "Ready" || status === "True");
  copy.status = { conditions: kept, volumesAttached, volumesInUse };
  return copy;
}

/** One take of one scenario, in namespaces of its own. */
export class Play {
  readonly puppeteer: Puppeteer;
  readonly namespaces: Namespaces;
  /** The machine was too busy at some moment of it. */
  disturbed = false;
  private readonly trace: TraceLine[] = [];
  private readonly stage: Stage;
  private readonly until: number;
  private began?: number;

  constructor(
    private readonly scenario: Scenario,
    place: Pick<Stage, "namespaces" | "machine" | "standIns" | "kubectl">,
  ) {
    const observe = (observation: Observation): void => this.observe(observation);
    this.puppeteer = new Puppeteer(scenario.behaviors, observe);
    this.namespaces = place.namespaces;
    this.stage = { ...place, cast: this.puppeteer.cast, observe };
    this.until = parseDuration(scenario.until);
  }

  observe(observation: Observation): void {
    if (this.began !== undefined && this.now <= this.until) this.trace.push({ at: this.now, ...observation });
  }

  async run(podTableEvery?: number): Promise<TraceLine[]> {
    await api("POST", pathOf("namespace"), { metadata: { name: this.namespaces.real("default") } });
    const minutesAhead = await this.awaitStartTime();
    const { items: nodes } = await api<V1NodeList>("GET", pathOf("node"));
    this.disturbed = false;
    this.began = performance.now();
    for (const node of nodes) this.observe({ type: "object.added", object: trimmed({ kind: "Node", ...node }) });
    // Not awaited: a drain or a shutdown may outlast the scenario. A failure in either ends the whole run.
    void this.takeSteps();
    if (podTableEvery) void this.takePodTables(podTableEvery);
    await this.reach(this.until);
    return this.inScenarioNames(minutesAhead);
  }

  /** Frees the node for the plays that are still under way. */
  async clear(): Promise<void> {
    const used = CLEARING_ORDER.filter((kind) => kind !== "cronjob" || this.cronJobNames.length > 0);
    const namespaces = new Set(
      manifestsOf(this.scenario).map(({ metadata }) => this.namespaces.real(metadata.namespace)),
    );
    for (const namespace of namespaces)
      for (const kind of used) await api("DELETE", `${pathOf(kind, namespace)}?gracePeriodSeconds=1`);
  }

  private get now(): number {
    return Math.round(performance.now() - (this.began ?? 0));
  }

  private get cronJobNames(): string[] {
    return manifestsOf(this.scenario).flatMap(({ kind, metadata }) => (kind === "CronJob" ? [metadata.name] : []));
  }

  private reach(at: number): Promise<void> {
    return sleep(Math.max(0, at - this.now));
  }

  /** Waits for the second of the minute that `startTime` has, and returns how many minutes later than that it is. */
  private async awaitStartTime(): Promise<number> {
    if (!this.scenario.startTime) return 0;
    const start = Date.parse(this.scenario.startTime);
    const minutesAhead = Math.ceil((Date.now() - start) / MINUTE);
    await sleep(start + minutesAhead * MINUTE - Date.now());
    return minutesAhead;
  }

  private async takeSteps(): Promise<void> {
    const steps = [{ at: "0s", apply: this.scenario.manifests }, ...this.scenario.steps];
    for (const step of steps.toSorted((a, b) => parseDuration(a.at) - parseDuration(b.at))) {
      if (parseDuration(step.at) > this.until) return;
      await this.reach(parseDuration(step.at));
      const taken = takeStep(this.stage, step);
      // These go on beside later steps. The rest keep their order even at one instant.
      if (!(step.drain ?? step.shutdown)) await taken;
    }
  }

  private async takePodTables(period: number): Promise<void> {
    for (let at = period; at < this.until; at += period) {
      await this.reach(at);
      const { stdout } = await this.stage.kubectl("get", "pods", `--namespace=${this.namespaces.real()}`);
      this.observe({ type: "kubectl.pods", text: stdout });
    }
  }

  /** A CronJob names each Job after its minute, which must be the scenario's and not today's. */
  private inScenarioNames(minutesAhead: number): TraceLine[] {
    let text = this.namespaces.inScenarioNames(JSON.stringify(this.trace));
    for (const name of this.cronJobNames) {
      const jobName = new RegExp(`(?<=${name}-)\\d{8}\\b`, "g");
      text = text.replace(jobName, (minute) => String(Number(minute) - minutesAhead));
    }
    return JSON.parse(text);
  }
}
