import type * as k8s from "@kubernetes/client-node";
import type { CheckReport } from "../../src/index";
import type { Subject } from "./subject";

export interface Hazard {
  readonly name: string;
  /** Any of these catches it. */
  readonly rules: readonly CheckReport["findings"][number]["id"][];
  /** Whether the edit would do harm to this workload, and its twin none. */
  readonly fits: (subject: Subject) => boolean;
  /** Makes the edit, with harmful values or with those of the sound twin. It returns the object at fault, if that is not the workload. */
  readonly plant: (subject: Subject, harmful: boolean) => unknown;
}

export const any = (): boolean => true;
export const isServer = (subject: Subject): boolean => subject.isServer;
export const isJob = (subject: Subject): boolean => subject.isJob;

/** An exec probe may ask nothing of the app, so only the others surely fail while it is down. */
export function asksPort(probe: k8s.V1Probe | undefined): boolean {
  return Boolean(probe?.httpGet ?? probe?.tcpSocket ?? probe?.grpc);
}

/** No script stands between the kubelet and the app, so the app does just what is declared. */
export function runsDirectly({ app }: Subject): boolean {
  const words = [...(app.command ?? []), ...(app.args ?? [])];
  return !words.some((word) => /(^|\/)(ba|a|da)?sh$|\.sh$/.test(word));
}

export function isPlainServer(subject: Subject): boolean {
  return subject.isServer && runsDirectly(subject);
}

/** Every port number that the manifests expect the pod to answer on. */
export function portsInUse({ pod, services }: Subject): number[] {
  const containers = [...pod.containers, ...(pod.initContainers ?? [])];
  const declared = containers.flatMap(({ ports }) => ports ?? []).map((port) => port.containerPort);
  const handlers = containers.flatMap((each) => [each.startupProbe, each.livenessProbe, each.readinessProbe]);
  const probed = handlers.map((probe) => (probe?.httpGet ?? probe?.tcpSocket ?? probe?.grpc)?.port);
  const hooked = containers.map(({ lifecycle }) => lifecycle?.preStop?.httpGet?.port);
  const targeted = services.flatMap(({ spec }) => spec?.ports ?? []).map((port) => port.targetPort ?? port.port);
  return [...new Set([...declared, ...probed, ...hooked, ...targeted])].filter((port) => typeof port === "number");
}

export const OPEN_PORT = 18080;
export const CLOSED_PORT = 18081;

/** Gives the app one more port, and declares all that it listens on. */
export function listenOnKnownPorts(subject: Subject): void {
  (subject.app.ports ??= []).push({ name: "planted", containerPort: OPEN_PORT });
  subject.declare({ ports: portsInUse(subject) });
}

export function mount(subject: Subject, volume: Omit<k8s.V1Volume, "name">): void {
  (subject.pod.volumes ??= []).push({ name: "planted", ...volume });
  (subject.app.volumeMounts ??= []).push({ name: "planted", mountPath: "/planted" });
}

export function limit({ app }: Subject, resource: string, quantity: string): void {
  const { requests, limits } = app.resources ?? {};
  app.resources = { requests: { ...requests, [resource]: quantity }, limits: { ...limits, [resource]: quantity } };
}
