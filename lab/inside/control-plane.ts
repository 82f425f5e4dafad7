import { generateKeyPairSync } from "node:crypto";
import { minorOf, type Settings } from "../scenario";
import { api, API_PORT, TOKEN } from "./api";
import { daemon, NODE_IP, run, waitFor, WORK, writeWorkFile } from "./system";

const ETCD = "http://127.0.0.1:2379";
export const CERTIFICATES = `${WORK}/certs`;

/** Writes a kubeconfig for the API server at that port, and returns its path. */
export function writeKubeconfig(port: number): string {
  return writeWorkFile(`kubeconfig-${port}.json`, {
    apiVersion: "v1",
    kind: "Config",
    "current-context": "lab",
    clusters: [{ name: "lab", cluster: { server: `https://127.0.0.1:${port}`, "insecure-skip-tls-verify": true } }],
    users: [{ name: "lab", user: { token: TOKEN } }],
    contexts: [{ name: "lab", context: { cluster: "lab", user: "lab" } }],
  });
}

export const kubeconfigFlag = (port: number): string => `--kubeconfig=${writeKubeconfig(port)}`;

export type Kubectl = (...args: string[]) => Promise<{ stdout: string }>;

function featureGateFlags({ kubelet: { featureGates = {} } }: Settings): string[] {
  return Object.entries(featureGates).map(([gate, on]) => `--feature-gates=${gate}=${on}`);
}

function startApiServer(settings: Settings, flags: string[]): void {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const key = writeWorkFile("service-account.key", privateKey.export({ type: "pkcs1", format: "pem" }).toString());
  const issuer = [`--service-account-signing-key-file=${key}`, "--service-account-issuer=lab"];
  daemon("kube-apiserver", [
    `--etcd-servers=${ETCD}`,
    `--cert-dir=${CERTIFICATES}`,
    "--bind-address=127.0.0.1",
    `--advertise-address=${NODE_IP}`,
    "--endpoint-reconciler-type=none",
    `--token-auth-file=${writeWorkFile("tokens", `${TOKEN},lab,lab,system:masters\n`)}`,
    `--service-account-key-file=${key}`,
    ...(minorOf(settings) >= 20 ? issuer : []),
    "--enable-priority-and-fairness=false",
    "--service-cluster-ip-range=10.201.0.0/22",
    ...featureGateFlags(settings),
    ...flags,
  ]);
}

/** Besides the usual ones. */
interface Flags {
  etcd?: string[];
  apiServer: string[];
}

/** Starts etcd, the API server, the controllers and the scheduler, and returns a kubectl for them. */
export async function startControlPlane(settings: Settings, extra: Flags): Promise<Kubectl> {
  daemon("etcd", [
    "--data-dir=/run/etcd",
    `--listen-client-urls=${ETCD}`,
    `--advertise-client-urls=${ETCD}`,
    "--listen-peer-urls=http://127.0.0.1:2380",
    ...(extra.etcd ?? []),
  ]);
  startApiServer(settings, extra.apiServer);
  await waitFor("the API server", () => api("GET", "/healthz"));

  const kubeconfig = kubeconfigFlag(API_PORT);
  const common = [kubeconfig, "--leader-elect=false", "--bind-address=127.0.0.1", ...featureGateFlags(settings)];
  const flags = Object.entries(settings.controllerManager).map(
    ([name, value]) => `--${name.replace(/[A-Z]/g, "-$&").toLowerCase()}=${value}`,
  );
  daemon("kube-controller-manager", [...common, ...flags]);
  daemon("kube-scheduler", common);
  return (...args) => run("kubectl", [kubeconfig, `--cache-dir=${WORK}/kubectl`, ...args]);
}
