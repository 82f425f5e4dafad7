import { setTimeout as sleep } from "node:timers/promises";
import type { V1PodList } from "@kubernetes/client-node";
import type { Observation } from "../../test/conformance/trace";
import type { Manifest, Step } from "../scenario";
import { api, pathOf, Refusal } from "./api";
import type { Cast } from "./cast";
import type { Kubectl } from "./control-plane";
import type { Machine } from "./machine";
import type { Namespaces } from "./namespaces";

/** Admission refuses pods until their quota has a status. */
const QUOTA_PAUSE = 200;
/** What is left of the operating system's shutdown once the kubelet has let go. */
const REST_OF_SHUTDOWN = 1000;

export interface Stage {
  namespaces: Namespaces;
  machine: Machine;
  kubectl: Kubectl;
  cast: Cast;
  observe(observation: Observation): void;
}

const realName = ({ namespaces }: Stage, kind: string, name: string): string =>
  kind.toLowerCase() === "namespace" ? namespaces.real(name) : name;

function objectPath(stage: Stage, step: Step, reference: string): string {
  const [kind = "", name = ""] = reference.split("/");
  return `${pathOf(kind, stage.namespaces.real(step.namespace))}/${realName(stage, kind, name)}`;
}

/** A refusal is part of the story, and the scenario goes on. */
async function attempt(stage: Stage, method: string, path: string, body: object): Promise<void> {
  try {
    await api(method, path, body);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    stage.observe({ type: "request.refused", code: error.code, message: error.message });
  }
}

async function create(stage: Stage, manifest: Manifest): Promise<void> {
  const { kind, metadata } = manifest;
  if (kind === "Node") return stage.machine.join();
  const placed = {
    ...manifest,
    metadata: { ...metadata, name: realName(stage, kind, metadata.name), namespace: undefined },
  };
  await attempt(stage, "POST", pathOf(kind, stage.namespaces.real(metadata.namespace)), stage.cast.withPuppets(placed));
  if (kind === "ResourceQuota") await sleep(QUOTA_PAUSE);
}

async function selected(namespace: string, kind: string, labels: Record<string, string>): Promise<string[]> {
  const labelSelector = Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .join(",");
  const { items } = await api<V1PodList>("GET", `${pathOf(kind, namespace)}?${new URLSearchParams({ labelSelector })}`);
  return items.map(({ metadata }) => `${kind}/${metadata?.name}`);
}

async function takeApiStep(stage: Stage, step: Step): Promise<void> {
  for (const manifest of step.apply ?? []) await create(stage, manifest);
  if (step.delete) {
    // As kubectl does; the API's own default would orphan a Job's pods.
    const options = { gracePeriodSeconds: step.gracePeriodSeconds, propagationPolicy: "Background" };
    const namespace = stage.namespaces.real(step.namespace);
    for (const reference of step.labels ? await selected(namespace, step.delete, step.labels) : [step.delete])
      await attempt(stage, "DELETE", objectPath(stage, step, reference), options);
  }
  if (step.evict) {
    const metadata = { name: step.evict.split("/")[1] };
    const deleteOptions = { gracePeriodSeconds: step.gracePeriodSeconds };
    const eviction = { apiVersion: "policy/v1", kind: "Eviction", metadata, deleteOptions };
    await attempt(stage, "POST", `${objectPath(stage, step, step.evict)}/eviction`, eviction);
  }
  if (step.patch)
    await attempt(stage, "PATCH", objectPath(stage, step, step.patch), stage.cast.withPuppets(step.with ?? {}));
  if (step.rolloutRestart) {
    const template = { metadata: { annotations: { "kubectl.kubernetes.io/restartedAt": step.at } } };
    await attempt(stage, "PATCH", objectPath(stage, step, step.rolloutRestart), { spec: { template } });
  }
  if (step.drain) {
    const grace = `--grace-period=${step.gracePeriodSeconds ?? -1}`;
    await stage.kubectl("drain", step.drain, "--force", "--ignore-daemonsets", grace);
  }
}

async function takeNodeStep({ machine, observe }: Stage, step: Step): Promise<void> {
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
  await takeNodeStep(stage, step);
}
