import type { ContainerRun } from "../host/container-run";
import { listenerOn } from "../host/ports";
import type { Sandbox } from "../host/sandbox";
import { regularThenSidecars, resolvePort } from "../objects/pod";
import type { Container, IntOrString, PodSpec } from "../objects/types";
import type { Assume } from "./assume";

export function declares({ ports = [] }: Container, port: IntOrString): boolean {
  return ports.some(({ name, containerPort }) => port === name || port === containerPort);
}

function isProbedAt({ readinessProbe, livenessProbe, startupProbe }: Container, port: IntOrString): boolean {
  return [readinessProbe, livenessProbe, startupProbe].some(
    (probe) => (probe?.httpGet ?? probe?.tcpSocket ?? probe?.grpc)?.port === port,
  );
}

/** The container that the manifest ties to the port, if there is one. */
export function ownerOf(spec: PodSpec, port: IntOrString): Container | undefined {
  const all = regularThenSidecars(spec);
  return all.find((container) => declares(container, port)) ?? all.find((container) => isProbedAt(container, port));
}

/** A declared port is only documentation, so the container that serves one may have to be guessed. */
function servingContainer(spec: PodSpec, port: IntOrString | undefined, assume: Assume): Container | undefined {
  const owner = port === undefined ? undefined : ownerOf(spec, port);
  if (owner || typeof port === "string") return owner;

  // With no port named, a server is one that declares any. With a port that nobody declares, one that declares none.
  const likely = spec.containers.filter(({ ports = [] }) => ports.length > 0 === (port === undefined));
  const container = (likely[0] ?? spec.containers[0]) as Container;
  const isPlain = port === undefined ? likely.length === 1 || spec.containers.length === 1 : likely.length === 1;
  if (!isPlain)
    assume("routing", "container", () => ({
      message: `${port === undefined ? "No port was named" : `No container declares the port ${port}`}, so "${container.name}" is assumed to serve the requests.`,
    }));
  return container;
}

/** Where in a pod requests go. */
export interface Server {
  /** The one that the manifest ties to the port. */
  readonly container: string;
  /** `undefined` if the requests name none. */
  readonly port: number | undefined;
}

export function serverAt(spec: PodSpec, port: IntOrString | undefined, assume: Assume): Server | undefined {
  const container = servingContainer(spec, port, assume);
  return container && { container: container.name, port: port === undefined ? port : resolvePort(container, port) };
}

/** Behaviours that state their `ports` outrank the manifest. */
export function processServing(sandbox: Sandbox, { container, port }: Server): ContainerRun | undefined {
  const run = sandbox.run(container);
  return run && port !== undefined ? listenerOn(sandbox, run, port) : run;
}

export function describePorts(ports: readonly { readonly name?: string; readonly port: number }[]): string {
  const described = new Set(ports.map(({ name, port }) => (name ? `${port} (${name})` : String(port))));
  return `It has: ${[...described].join(", ") || "none"}.`;
}
