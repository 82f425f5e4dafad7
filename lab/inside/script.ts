import { Console } from "node:console";
import { APP_IMAGES, type Script, type ScriptTask } from "../script";
import { api, API_PORT, TOKEN } from "./api";
import { readAssignment, report } from "./channel";
import { areNodesReady, CPU_SHARES } from "./cluster";
import { startControlPlane, writeKubeconfig } from "./control-plane";
import { buildImage, PAUSE_IMAGE } from "./images";
import { claimCpu, isolate } from "./isolate";
import { Machine } from "./machine";
import { NODE_IP, waitFor } from "./system";

// Starts a real cluster of one node, calls a script with its address, and prints what the script returns.

/** The API server fetches logs from the kubelet, for which it has neither a certificate nor a name server. */
const FOR_LOGS = {
  apiServer: ["--kubelet-preferred-address-types=InternalIP"],
  kubelet: { address: NODE_IP, authentication: { anonymous: { enabled: true }, webhook: { enabled: false } } },
};

/** A watch with no version waits to hear that its cache is fresh, and Debian's etcd is too old to be asked. */
const FOR_WATCHES = ["--experimental-watch-progress-notify-interval=200ms"];

const { settings, module, ...premises } = await readAssignment<ScriptTask>();
await isolate(premises);
globalThis.console = new Console(process.stderr);
const { default: script }: { default: Script } = await import(module);

claimCpu(CPU_SHARES.starting);
await startControlPlane(settings, { etcd: FOR_WATCHES, apiServer: FOR_LOGS.apiServer });
const images = await Promise.all([
  buildImage(PAUSE_IMAGE, {}),
  ...APP_IMAGES.map((name) => buildImage(name, { shell: "busybox" })),
]);
await Machine.start({ ...settings, kubelet: FOR_LOGS.kubelet }, images);
await waitFor("the node", () => areNodesReady(settings));
await waitFor("the service account", () => api("GET", "/api/v1/namespaces/default/serviceaccounts/default"));
claimCpu(CPU_SHARES.recording);

const result = await script({
  url: `https://127.0.0.1:${API_PORT}`,
  token: TOKEN,
  kubeconfig: writeKubeconfig(API_PORT),
});
await report({ result });
process.exit(0);
