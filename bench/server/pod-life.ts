// One pod's life through @kubernetes/client-node, the same against a simulation and against the lab's cluster.
import { CoreV1Api, KubeConfig, Watch, type V1Pod } from "@kubernetes/client-node";

const NAMESPACE = "default";

/** In real milliseconds since the pod was sent. */
export interface PodLife {
  ready: number;
  gone: number;
}

type Test = (type: string, pod: V1Pod) => boolean;

const isReady: Test = (_, { status }) =>
  status?.conditions?.some(({ type, status }) => type === "Ready" && status === "True") ?? false;

const isGone: Test = (type) => type === "DELETED";

/** Watches a pod from the version given, until an event passes the test. */
async function watchUntil(config: KubeConfig, { metadata }: V1Pod, test: Test): Promise<void> {
  const parameters = { fieldSelector: `metadata.name=${metadata?.name}`, resourceVersion: metadata?.resourceVersion };
  let watching: Promise<AbortController> | undefined;
  await new Promise<void>((resolve, reject) => {
    watching = new Watch(config).watch(
      `/api/v1/namespaces/${NAMESPACE}/pods`,
      parameters,
      (type, pod) => test(type, pod) && resolve(),
      (error) => reject(error ?? new Error("the watch ended too soon")),
    );
  });
  (await watching)?.abort();
}

/**
 * Creates a pod, watches until it is Ready, deletes it, and watches until it has gone.
 * @param kubeconfig A file's path.
 * @param image The lab's node already has this one, whose process exits at once on SIGTERM.
 */
export async function timePodLife(kubeconfig: string, image = "localhost/app:1"): Promise<PodLife> {
  const config = new KubeConfig();
  config.loadFromFile(kubeconfig);
  const api = config.makeApiClient(CoreV1Api);
  const body = { metadata: { generateName: "life-" }, spec: { containers: [{ name: "app", image }] } };

  const start = performance.now();
  const created = await api.createNamespacedPod({ namespace: NAMESPACE, body });
  await watchUntil(config, created, isReady);
  const ready = performance.now() - start;
  const deleted = await api.deleteNamespacedPod({ namespace: NAMESPACE, name: created.metadata!.name! });
  await watchUntil(config, deleted, isGone);
  return { ready, gone: performance.now() - start };
}
