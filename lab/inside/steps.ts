import { setTimeout as sleep } from "node:timers/promises";
import type { V1PodList } from "@kubernetes/client-node";
import type { Observation } from "../../test/conformance/trace";
import type { Manifest, Step } from "../scenario";
import { api, pathOf, Refusal, type Method } from "./api";
import type { Cast } from "./cast";
import type { Kubectl } from "./control-plane";
import type { Machine } from "./machine";
import type { Namespaces } from "./namespaces";
import { placed, realName, withRealReferences } from "./placing";
import type { StandIn } from "./stand-in";

/** Admission refuses pods until their quota has a status. */
const QUOTA_PAUSE = 200;
/** What is left of the operating system's shutdown once the kubelet has let go. */
const REST_OF_SHUTDOWN = 1000;
const PROPAGATION = { background: "Background", foreground: "Foreground", orphan: "Orphan" };

export interface Stage {
  namespaces: Namespaces;
  /** There is none if no node has a kubelet. */
  machine?: Machine;
  standIns: Map<string, StandIn>;
  kubectl: Kubectl;
  cast: Cast;
  observe(observation: Observation): void;
}

/** With no kubelet, no container runs. */
const withPuppets = ({ machine, cast }: Stage, object: object): object => (machine ? cast.withPuppets(object) : object);

function objectPath(stage: Stage, step: Step, reference: string): string {
  const [kind = "", name = ""] = reference.split("/");
  return `${pathOf(kind, stage.namespaces.real(step.namespace))}/${realName(stage.namespaces, kind, name)}`;
}

/** A refusal is part of the story, and the scenario goes on. */
async function attempt(stage: Stage, method: Method, path: string, body: object): Promise<void> {
  try {
    await api(method, path, body);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    stage.observe({ type: "request.refused", code: error.code, message: error.message });
  }
}

async function create(stage: Stage, manifest: Manifest): Promise<void> {
  const { kind, metadata } = manifest;
  if (kind === "Node") return stage.machine?.join();
  const body = withPuppets(stage, placed(stage.namespaces, manifest));
  await attempt(stage, "POST", pathOf(kind, stage.namespaces.real(metadata.namespace)), body);
  if (kind === "ResourceQuota") await sleep(QUOTA_PAUSE);
}

/** The objects that a step acts on. With `labels`, its target is a kind. */
async function selected(stage: Stage, step: Step, target?: string): Promise<string[]> {
  if (!target || !step.labels) return target ? [target] : [];
  const path = pathOf(target, stage.namespaces.real(step.namespace));
  const labelSelector = Object.entries(step.labels)
    .map(([key, value]) => `${key}=${value}`)
    .join(",");
  const { items } = await api<V1PodList>("GET", `${path}?${new URLSearchParams({ labelSelector })}`);
  return items.map(({ metadata }) => `${target}/${metadata?.name}`);
}

async function takeApiStep(stage: Stage, step: Step): Promise<void> {
  for (const manifest of step.apply ?? []) await create(stage, manifest);
  for (const reference of await selected(stage, step, step.delete)) {
    // As kubectl does; the API's own default would orphan a Job's pods.
    const propagationPolicy = PROPAGATION[step.cascade ?? "background"];
    const options = { gracePeriodSeconds: step.gracePeriodSeconds, propagationPolicy };
    await attempt(stage, "DELETE", objectPath(stage, step, reference), options);
  }
  for (const reference of await selected(stage, step, step.evict)) {
    const metadata = { name: reference.split("/")[1] };
    const deleteOptions = { gracePeriodSeconds: step.gracePeriodSeconds };
    const eviction = { apiVersion: "policy/v1", kind: "Eviction", metadata, deleteOptions };
    await attempt(stage, "POST", `${objectPath(stage, step, reference)}/eviction`, eviction);
  }
  const patch = withRealReferences(stage.namespaces, step.with ?? {});
  for (const reference of await selected(stage, step, step.patch)) {
    const method = step.type === "merge" ? "MERGE" : "PATCH";
    await attempt(stage, method, objectPath(stage, step, reference), withPuppets(stage, patch));
  }
  for (const reference of await selected(stage, step, step.resize))
    await attempt(stage, "PATCH", `${objectPath(stage, step, reference)}/resize`, patch);
  if (step.rolloutRestart) {
    const template = { metadata: { annotations: { "kubectl.kubernetes.io/restartedAt": step.at } } };
    await attempt(stage, "PATCH", objectPath(stage, step, step.rolloutRestart), { spec: { template } });
  }
  if (step.drain) {
    const grace = `--grace-period=${step.gracePeriodSeconds ?? -1}`;
    await stage.kubectl("drain", step.drain, "--force", "--ignore-daemonsets", grace);
  }
}

async function takeStandInStep({ standIns, observe }: Stage, step: Step): Promise<void> {
  if (step.powerOff) {
    observe({ type: "node.poweredOff", node: step.powerOff });
    standIns.get(step.powerOff)?.powerOff();
  }
  if (step.boot) await standIns.get(step.boot)?.boot();
}

async function takeMachineStep(machine: Machine, { observe }: Stage, step: Step): Promise<void> {
  if (step.shutdown) {
    await machine.announceShutdown();
    await sleep(REST_OF_SHUTDOWN);
  }
  if (step.shutdown ?? step.powerOff) {
    observe({ type: "node.poweredOff", node: "node-1" });
    machine.powerOff();
  }
  if (step.boot) await machine.boot();
  if (step.partition) machine.link.cut();
  if (step.heal) machine.link.heal();
  if (step.restartKubelet) await machine.restartKubelet();
}

export async function takeStep(stage: Stage, step: Step): Promise<void> {
  await takeApiStep(stage, step);
  await (stage.machine ? takeMachineStep(stage.machine, stage, step) : takeStandInStep(stage, step));
}
