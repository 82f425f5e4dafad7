// What a kubelet says of its machine when it registers its Node.
import type { Host } from "../host/host";
import { digest } from "../objects/digest";
import type { Draft, Labels, Node, ResourceList } from "../objects/types";
import { gitVersionOf } from "../versions/version";

const DAEMON_ENDPOINTS = { kubeletEndpoint: { Port: 10250 } };

export interface NodeSettings {
  readonly kubernetesVersion: string;
  readonly labels: Labels | undefined;
  readonly allocatable: ResourceList;
  readonly spec: Node["spec"];
}

function asUuid(hex: string): string {
  return [hex.slice(0, 8), hex.slice(8, 12), hex.slice(12, 16), hex.slice(16, 20), hex.slice(20)].join("-");
}

export function registrationOf({ name, ip, runtime: { adapter } }: Host, settings: NodeSettings): Draft<Node> {
  const { allocatable, spec } = settings;
  const architecture = settings.labels?.["kubernetes.io/arch"] ?? "amd64";
  const operatingSystem = settings.labels?.["kubernetes.io/os"] ?? "linux";
  const labels = {
    "beta.kubernetes.io/arch": architecture,
    "beta.kubernetes.io/os": operatingSystem,
    "kubernetes.io/arch": architecture,
    "kubernetes.io/hostname": name,
    "kubernetes.io/os": operatingSystem,
    ...settings.labels,
  };
  const ids = digest(name);
  const nodeInfo = {
    machineID: ids.slice(0, 32),
    systemUUID: asUuid(ids.slice(0, 32)),
    bootID: asUuid(ids.slice(32)),
    kernelVersion: "6.1.0",
    osImage: "kubelet-sim",
    containerRuntimeVersion: `${adapter.name}://${adapter.version ?? ""}`,
    kubeletVersion: gitVersionOf(settings.kubernetesVersion),
    kubeProxyVersion: "",
    operatingSystem,
    architecture,
  };
  const addresses = [
    { type: "InternalIP", address: ip },
    { type: "Hostname", address: name },
  ];
  const status = { capacity: allocatable, allocatable, addresses, daemonEndpoints: DAEMON_ENDPOINTS, nodeInfo };
  return { apiVersion: "v1", kind: "Node", metadata: { name, labels }, spec, status };
}
