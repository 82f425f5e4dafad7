import { setTimeout as sleep } from "node:timers/promises";
import type { V1Node, V1NodeList } from "@kubernetes/client-node";
import { parseDuration } from "../../src/clock/duration";
import type { Programme } from "../enclosure";
import { hasKubelet, type NodeSettings, type Settings } from "../scenario";
import { LONGEST_TIMER, SHORTEST_UPTIME } from "../timing";
import { api, pathOf, watch } from "./api";
import { startControlPlane } from "./control-plane";
import { buildImages } from "./images";
import { claimCpu } from "./isolate";
import { Machine } from "./machine";
import { StandIn, standInForAttacher } from "./stand-in";
import type { Stage } from "./steps";
import { waitFor } from "./system";

/** The controllers' timers are about this old when they find the node ready. */
const UPTIME_WHEN_READY = 500;
/** Starting up yields to any cluster that is already recording, and other work on the machine yields to both. */
export const CPU_SHARES = { starting: 4096, recording: 131_072 };

/** The controllers take this taint off a new node once they are at work. */
export async function areNodesReady({ nodes }: Settings): Promise<boolean> {
  const { items } = await api<V1NodeList>("GET", pathOf("node"));
  const isNew = ({ spec }: V1Node): boolean => !!spec?.taints?.some(({ key }) => key.endsWith("/not-ready"));
  return items.length === nodes.length && !items.some(isNew);
}

async function describeNode({ name, labels, taints, unschedulable }: NodeSettings): Promise<void> {
  await api("PATCH", `${pathOf("node")}/${name}`, { metadata: { labels }, spec: { taints, unschedulable } });
}

/** Unless the scenario pins them, each take finds the cluster's timers in other phases. */
function uptimeOf(settings: Settings): number {
  if (settings.controllersUptime) return parseDuration(settings.controllersUptime) - UPTIME_WHEN_READY;
  return (hasKubelet(settings) ? SHORTEST_UPTIME : 0) + Math.random() * LONGEST_TIMER;
}

/** Resolves at time 0. `onStarted` is called before that, when the cluster has only to idle. */
export async function startCluster(
  { settings, scenarios }: Programme,
  onStarted: () => void,
): Promise<Pick<Stage, "kubectl" | "machine" | "standIns">> {
  claimCpu(CPU_SHARES.starting);
  const kubectl = await startControlPlane(settings, { apiServer: ["--disable-admission-plugins=ServiceAccount"] });
  const played = scenarios.map(([, scenario]) => scenario);
  const machine = hasKubelet(settings) ? await Machine.start(settings, await buildImages(played)) : undefined;

  const behaviors = played.flatMap((scenario) => scenario.behaviors);
  const withoutKubelet = settings.nodes.slice(machine ? 1 : 0);
  const standIns = new Map(withoutKubelet.map((node) => [node.name, new StandIn(node, behaviors)]));
  for (const standIn of standIns.values()) await standIn.join();
  if (!machine) {
    await watch("pod", (change) => standIns.forEach((standIn) => standIn.onPodChange(change)));
    await standInForAttacher();
  }

  await waitFor("the nodes", () => areNodesReady(settings));
  // In step with the controllers' timers, as `controllersUptime` says that a kubelet's are.
  for (const standIn of standIns.values()) standIn.startHeartbeats();
  const aged = sleep(uptimeOf(settings));
  if (machine && settings.nodes[0]) await describeNode(settings.nodes[0]);
  claimCpu(CPU_SHARES.recording);
  onStarted();
  await aged;
  return { kubectl, machine, standIns };
}
