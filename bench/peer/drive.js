// Takes the peer through the start of the probed pods and ten minutes of their probes, and prints both times.
import { setImmediate as nextTurn } from "node:timers/promises";
import { BaseImage, Cluster } from "@ngrok/webernetes";
import { PROBE_PERIOD, probedPods, PROBES, WATCHED_FOR } from "../manifests";

let probes = 0;

class App extends BaseImage {
  static imageName = "app";
  static imageVersion = "1.0";
  defaultCommand = ["serve"];

  async exec(context) {
    context.listenHttp(8080, async () => {
      probes++;
      return { status: 200, body: "ok" };
    });
    return context.waitUntilKilled();
  }
}

const began = performance.now();
const cluster = new Cluster({ nodes: 1 });
cluster.registerImage(App);
cluster.pause();

/** A paused clock also holds back its own microtasks, which only a step drains. */
async function advance(milliseconds) {
  cluster.clock.step(milliseconds);
  do {
    cluster.clock.step(0);
    await nextTurn();
  } while (cluster.clock.microtasks.length > 0);
}

async function drive(promise) {
  let isSettled = false;
  const settled = promise.finally(() => (isSettled = true));
  await advance(0);
  while (!isSettled) await advance(10);
  return settled;
}

async function allReady() {
  const { items } = await drive(cluster.api.corev1.listNamespacedPod({ namespace: "default" }));
  const isReady = ({ type, status }) => type === "Ready" && status === "True";
  return items.filter((pod) => pod.status?.conditions?.some(isReady)).length === probedPods.length;
}

await drive(cluster.init());
await drive(cluster.apply(probedPods));
while (!(await allReady())) await advance(1000);
const ready = performance.now();

probes = 0;
// The longest step at which the peer loses no probe.
for (let left = WATCHED_FOR; left > 0; left -= PROBE_PERIOD) await advance(PROBE_PERIOD);
if (probes !== PROBES) throw new Error(`The peer ran ${probes} of ${PROBES} probes`);

console.log(JSON.stringify({ start: ready - began, probes: performance.now() - ready }));
process.exit(0);
