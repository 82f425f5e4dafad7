// What `kubectl get all -o yaml` prints for a cluster in use. Through `jq -r`, it is test/input/get-all.yaml.
import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { APP_IMAGES, type Access } from "../script";

const [IMAGE = "", NEXT_IMAGE = ""] = APP_IMAGES;

function workload(kind: string, name: string): object {
  const labels = { app: name };
  const template = { metadata: { labels }, spec: { containers: [{ name: "app", image: IMAGE }] } };
  return { apiVersion: "apps/v1", kind, metadata: { name }, spec: { selector: { matchLabels: labels }, template } };
}

export default async function ({ kubeconfig }: Access): Promise<string> {
  const kubectl = async (line: string, input = ""): Promise<string> => {
    const running = promisify(execFile)("kubectl", ["--kubeconfig", kubeconfig, ...line.split(" ")]);
    running.child.stdin?.end(input);
    return (await running).stdout;
  };
  const items = [workload("Deployment", "web"), workload("StatefulSet", "db"), workload("DaemonSet", "agent")];
  await kubectl("apply -f -", JSON.stringify({ apiVersion: "v1", kind: "List", items }));
  await kubectl("scale deployment/web --replicas 2");
  await kubectl("expose deployment/web --port 80 --type NodePort");
  await kubectl(`create job migrate --image ${IMAGE} -- sh -c true`);
  await kubectl(`create cronjob report --image ${IMAGE} --schedule @yearly -- sh -c true`);
  await kubectl("create job report-1 --from cronjob/report");
  await kubectl(`run debugged --image ${IMAGE}`);
  await kubectl("rollout status deployment/web");
  await kubectl(`set image deployment/web app=${NEXT_IMAGE}`);
  await kubectl("rollout status deployment/web");
  await kubectl(`debug debugged --image ${IMAGE} --container debugger`);
  await sleep(5000);
  return kubectl("get all -o yaml");
}
