import { once } from "node:events";
import { get } from "node:http";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import type { V1Node } from "@kubernetes/client-node";
import { parseDuration } from "../../src/clock/duration";
import type { Assignment, Outcome } from "../enclosure";
import { SHORTEST_UPTIME, SLOWEST_ROUND_TRIP, STAGGER } from "../timing";
import { api, pathOf, watch, type Change } from "./api";
import { addStandByNode, startControlPlane } from "./control-plane";
import { buildImages } from "./images";
import { claimCpu, isolate } from "./isolate";
import { Machine } from "./machine";
import { Namespaces } from "./namespaces";
import { Play, trimmed } from "./play";
import { listenForPuppets } from "./puppeteer";
import type { Stage } from "./steps";
import { waitFor } from "./system";

// Starts a real cluster, plays an assignment on it, and prints an outcome a line. An error anywhere is left uncaught
// and ends the run, so that no trace of a step that did not happen is written.

const WATCHED = "pod node event resourcequota endpointslice deployment statefulset daemonset job cronjob".split(" ");
const LINE_TYPES = { ADDED: "object.added", MODIFIED: "object.modified", DELETED: "object.deleted" } as const;
const KUBELET_PING = "http://127.0.0.1:10248/healthz/ping";
const PING_PERIOD = 250;
/** The controllers' timers are about this old when they find the node ready. */
const UPTIME_WHEN_READY = 500;

const plays = new Set<Play>();
const playIn = (namespace: string): Play | undefined => [...plays].find((play) => play.namespaces.has(namespace));

function onChange(change: Change): void {
  const object = trimmed(change.object);
  for (const play of plays)
    if (object.kind === "Node" || play.namespaces.has(object.metadata?.namespace))
      play.observe({ type: LINE_TYPES[change.type], object });
}

/** Spoils the plays under way, whatever they recorded, when the API server, the kubelet or this process is slow. */
async function watchForOverload(): Promise<never> {
  for (;;) {
    const due = performance.now() + PING_PERIOD;
    await sleep(PING_PERIOD);
    await api("GET", "/healthz/ping");
    // A refusal counts as an answer: the node may be down on purpose.
    await new Promise((resolve) => get(KUBELET_PING, (response) => resolve(response.resume())).on("error", resolve));
    if (performance.now() - due > SLOWEST_ROUND_TRIP) for (const play of plays) play.disturbed = true;
  }
}

async function startCluster({ settings, scenarios }: Assignment): Promise<Pick<Stage, "kubectl" | "machine">> {
  // Starting up yields to any lab that is already recording.
  claimCpu(100);
  const kubectl = await startControlPlane(settings);
  const images = await buildImages(scenarios.map(([, scenario]) => scenario));
  const machine = await Machine.start(settings, images);
  if (settings.nodes.length > 0)
    await waitFor("the node", async () => !(await api<V1Node>("GET", `${pathOf("node")}/node-1`)).spec?.taints);
  const aged = sleep(parseDuration(settings.controllersUptime ?? SHORTEST_UPTIME) - UPTIME_WHEN_READY);
  claimCpu(4096);
  for (const { name } of settings.nodes.slice(1)) await addStandByNode(name);
  for (const kind of WATCHED) await watch(kind, onChange);
  await aged;
  return { kubectl, machine };
}

const input = createInterface(process.stdin);
const assignment: Assignment = JSON.parse((await once(input, "line"))[0]);
// The process outside was killed, and the cluster must not outlive it.
input.on("close", () => process.exit(1));

await isolate(assignment);
listenForPuppets((puppet) => playIn(puppet.namespace)?.puppeteer.direct(puppet));
const cluster = await startCluster(assignment);
void watchForOverload();

await Promise.all(
  assignment.scenarios.map(async ([name, scenario], index) => {
    await sleep(index * STAGGER);
    const play = new Play(scenario, { namespaces: new Namespaces(index, scenario.namespace), ...cluster });
    plays.add(play);
    const trace = await play.run(assignment.podTableEvery);
    const outcome: Outcome = play.disturbed ? { name } : { name, trace };
    await new Promise((written) => process.stdout.write(`${JSON.stringify(outcome)}\n`, written));
    await play.clear();
    plays.delete(play);
  }),
);
process.exit(0);
