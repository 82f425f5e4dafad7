import type { V1Container } from "@kubernetes/client-node";
import { containersOf, handlersOf, podSpecOf, UNREACHABLE_REGISTRY } from "../kinds";
import { PUPPET_IMAGE } from "./runtime";

export const SOCKET_FOLDER = "/run/lab";
const FIRST_PORT = 8080;
const FROM_THE_POD = { LAB_NAMESPACE: "metadata.namespace", LAB_POD: "metadata.name", LAB_UID: "metadata.uid" };

interface Part {
  /** The containers of a pod share a network, so each needs its own. */
  port: number;
  runsToCompletion: boolean;
}

/** Puts the puppet in place of a scenario's containers, and remembers them by name, as a patch refers to them. */
export class Cast {
  private readonly parts = new Map<string, Part>();

  partOf(container: string): Part {
    const part = this.parts.get(container);
    if (!part) throw new Error(`no manifest has a container called ${container}`);
    return part;
  }

  /** A copy of a manifest or patch whose containers, probes and hooks run the puppet. Timing fields stay. */
  withPuppets(original: object): object {
    const object = structuredClone(original);
    const spec = podSpecOf(object);
    if (!spec) return object;
    spec.volumes = [{ name: "lab", hostPath: { path: SOCKET_FOLDER } }];
    for (const container of containersOf(spec)) {
      const runsToCompletion = Boolean(spec.initContainers?.includes(container)) && !container.restartPolicy;
      const part = this.parts.get(container.name) ?? { port: FIRST_PORT + this.parts.size, runsToCompletion };
      this.parts.set(container.name, part);
      replaceProgram(container);
      replaceHandlers(container, part.port);
    }
    return object;
  }
}

function replaceProgram(container: V1Container): void {
  const { name, image, env = [] } = container;
  container.command = ["/puppet", "main"];
  container.volumeMounts = [{ name: "lab", mountPath: "/lab" }];
  container.env = [
    ...env,
    ...Object.entries(FROM_THE_POD).map(([key, fieldPath]) => ({ name: key, valueFrom: { fieldRef: { fieldPath } } })),
    { name: "LAB_CONTAINER", value: name },
    // A new image thus changes the template, and starts a rollout, as it should.
    ...(image ? [{ name: "LAB_IMAGE", value: image }] : []),
  ];
  if (!image) return;
  const pulled = image.startsWith(UNREACHABLE_REGISTRY);
  container.image = pulled ? image : PUPPET_IMAGE;
  container.imagePullPolicy = pulled ? "IfNotPresent" : "Never";
}

function replaceHandlers(container: V1Container, port: number): void {
  for (const { role, name, handler } of handlersOf(container)) {
    handler.exec &&= { command: ["/puppet", role, name] };
    handler.httpGet &&= { port, path: `/${role}/${name}` };
    handler.tcpSocket &&= { port };
  }
}
