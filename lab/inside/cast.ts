import type { V1Container } from "@kubernetes/client-node";
import { commandLineOf, treatmentOfContainer, treatmentOfHandler } from "../commands";
import { containersIn } from "../containers";
import { imageFor, keepsItsName, nameOfImage } from "../images";
import { handlersOf, podSpecOf } from "../kinds";
import type { Behavior } from "../scenario";

/** Every pod is given this volume, through which its puppets reach the lab. */
export const LAB_VOLUME = "lab";

export const SOCKET_FOLDER = "/run/lab";
/** Clear of the ports that a behaviour is likely to name. */
const FIRST_PORT = 28080;
const FROM_THE_POD = { LAB_NAMESPACE: "metadata.namespace", LAB_POD: "metadata.name", LAB_UID: "metadata.uid" };

interface Part {
  /** For a behaviour that names no ports. The containers of a pod share a network, so each needs its own. */
  port: number;
  runsToCompletion: boolean;
}

/** Puts the puppet in place of a scenario's containers, and remembers them by name, as a patch refers to them. */
export class Cast {
  private readonly parts = new Map<string, Part>();

  constructor(private readonly behaviors: Behavior[]) {}

  partOf(container: string): Part {
    const part = this.parts.get(container);
    if (!part) throw new Error(`no manifest has a container called ${container}`);
    return part;
  }

  /**
   * A copy of a manifest or patch whose containers, probes and hooks run the puppet. Timing fields stay. What the lab
   * adds to a list comes last, so that the API's messages give the scenario's own indexes.
   */
  withPuppets(original: object): object {
    const object = structuredClone(original);
    const spec = podSpecOf(object);
    if (!spec) return object;
    spec.volumes = [...(spec.volumes ?? []), { name: LAB_VOLUME, hostPath: { path: SOCKET_FOLDER } }];
    for (const { container, behavior } of containersIn(object, this.behaviors)) {
      const runsToCompletion = Boolean(spec.initContainers?.includes(container)) && !container.restartPolicy;
      const part = this.parts.get(container.name) ?? { port: FIRST_PORT + this.parts.size, runsToCompletion };
      this.parts.set(container.name, part);
      connectToLab(container);
      // The image depends on the commands as they were written.
      replaceImage(container, behavior);
      replaceCommand(container, behavior);
      replaceHandlers(container, behavior, part.port);
    }
    return object;
  }
}

function connectToLab(container: V1Container): void {
  const { name, image, env = [], volumeMounts = [] } = container;
  container.volumeMounts = [...volumeMounts, { name: LAB_VOLUME, mountPath: "/lab" }];
  container.env = [
    ...env,
    ...Object.entries(FROM_THE_POD).map(([key, fieldPath]) => ({ name: key, valueFrom: { fieldRef: { fieldPath } } })),
    { name: "LAB_CONTAINER", value: name },
    // A new image thus changes the template, and starts a rollout, as it should.
    ...(image ? [{ name: "LAB_IMAGE", value: image }] : []),
  ];
}

function replaceImage(container: V1Container, behavior: Behavior): void {
  if (!container.image) return;
  if (keepsItsName(container.image)) {
    container.imagePullPolicy = "IfNotPresent";
  } else {
    container.image = nameOfImage(imageFor(container, behavior));
    container.imagePullPolicy = "Never";
  }
}

/** The puppet says that the command has begun, and then becomes it. */
const announced = (role: string, name: string, command: string[]): string[] => ["/puppet", role, name, ...command];

function replaceCommand(container: V1Container, behavior: Behavior): void {
  const treatment = treatmentOfContainer(container, behavior);
  const commandLine = commandLineOf(container, behavior);
  delete container.args;
  if (treatment === "puppet") container.command = ["/puppet", "main"];
  else container.command = treatment === "real" ? announced("command", "-", commandLine) : commandLine;
}

function replaceHandlers(container: V1Container, behavior: Behavior, ownPort: number): void {
  const portFor = (asked: number | string): number | string => {
    const isUnknownName = typeof asked === "string" && !container.ports?.some(({ name }) => name === asked);
    return behavior.ports || isUnknownName ? asked : ownPort;
  };
  for (const { role, name, handler } of handlersOf(container)) {
    handler.httpGet &&= { port: portFor(handler.httpGet.port), path: `/${role}/${name}` };
    handler.tcpSocket &&= { port: portFor(handler.tcpSocket.port) };
    const command = handler.exec?.command;
    if (!command) continue;
    const treatment = treatmentOfHandler(command, behavior);
    if (treatment === "puppet") handler.exec = { command: ["/puppet", role, name] };
    if (treatment === "real") handler.exec = { command: announced(role, name, command) };
  }
}
