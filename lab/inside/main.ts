import { get } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Programme, Report } from "../enclosure";
import { SLOWEST_ROUND_TRIP, STAGGER } from "../timing";
import { api, watch, type Change } from "./api";
import { readAssignment, report } from "./channel";
import { startCluster } from "./cluster";
import { isolate } from "./isolate";
import { Namespaces } from "./namespaces";
import { Play, trimmed } from "./play";
import { listenForPuppets } from "./puppeteer";

// Starts a real cluster, plays an assignment on it, and prints an outcome a line. An error anywhere is left uncaught
// and ends the run, so that no trace of a step that did not happen is written.

const WATCHED = [
  ..."pod node namespace event resourcequota endpointslice persistentvolume persistentvolumeclaim".split(" "),
  ..."deployment replicaset statefulset daemonset job cronjob poddisruptionbudget".split(" "),
];
const LINE_TYPES = { ADDED: "object.added", MODIFIED: "object.modified", DELETED: "object.deleted" } as const;
const KUBELET_PING = "http://127.0.0.1:10248/healthz/ping";
const PING_PERIOD = 250;

const plays = new Set<Play>();
const playIn = (namespace: string): Play | undefined => [...plays].find((play) => play.namespaces.has(namespace));

function onChange(change: Change): void {
  const object = trimmed(change.object);
  const { name, namespace = name } = object.metadata ?? {};
  for (const play of plays)
    if (object.kind === "Node" || play.namespaces.has(namespace))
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

const assignment = await readAssignment<Programme>();
await isolate(assignment);
listenForPuppets((puppet) => playIn(puppet.namespace)?.puppeteer.direct(puppet));
const cluster = await startCluster(assignment, () => report<Report>("started"));
for (const kind of WATCHED) await watch(kind, onChange);
void watchForOverload();

await Promise.all(
  assignment.scenarios.map(async ([name, scenario], index) => {
    await sleep(index * STAGGER);
    const play = new Play(scenario, { namespaces: new Namespaces(index, scenario.namespace), ...cluster });
    plays.add(play);
    const trace = await play.run(assignment.podTableEvery);
    await report<Report>(play.disturbed ? { name } : { name, trace });
    await play.clear();
    plays.delete(play);
  }),
);
process.exit(0);
