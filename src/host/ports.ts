// The containers of a pod share one network, so a port is answered by whichever of them has it.
import { allContainers } from "../objects/pod";
import type { Container } from "../objects/types";
import type { HookKind, ProbeKind } from "../trace/records";
import type { ContainerRun } from "./container-run";
import type { Sandbox } from "./sandbox";

function declares({ ports }: Container, port: number): boolean {
  return ports?.some(({ containerPort }) => containerPort === port) ?? false;
}

/**
 * The process that has a port, running or not; `undefined` if none has. Without `ports` in its behaviour, a container
 * answers its own probes on every port, and those of others on the ports that its manifest declares.
 * @param run The container that is asked.
 */
export function listenerOn(sandbox: Sandbox, run: ContainerRun, port: number): ContainerRun | undefined {
  const own = run.spec.program.declared.ports;
  if (own?.includes(port) || (!own && sandbox.status.containers.length === 1)) return run;
  const others = sandbox.status.containers.map((record) => record.run).filter((other) => other !== run);
  const declared = others.filter(({ spec }) => spec.program.declared.ports?.includes(port));
  const listener = declared.find(({ exit }) => !exit);
  if (!own) return listener ?? run;
  return (
    listener ?? others.find(({ spec, exit }) => !exit && !spec.program.declared.ports && declares(spec.container, port))
  );
}

/** For a command that calls a port of its own pod; `undefined` if every port answers. */
export function refusalsFor(sandbox: Sandbox, run: ContainerRun): ((port: number) => boolean) | undefined {
  return run.spec.program.declared.ports && ((port) => !listenerOn(sandbox, run, port));
}

/** A pod that lists its ports, and is asked on another, may well not listen there. */
export function noteUndeclaredPort(
  sandbox: Sandbox,
  run: ContainerRun,
  port: number,
  asker: ProbeKind | HookKind,
): void {
  const { program, container } = run.spec;
  if (program.declared.ports || declares(container, port)) return;
  const withPorts = [...allContainers(sandbox.pod.spec)].filter(({ ports }) => ports?.length);
  if (withPorts.length === 0 || withPorts.some((each) => declares(each, port))) return;
  const own = container.ports?.map(({ containerPort }) => containerPort) ?? [];
  const what = asker === "preStop" || asker === "postStart" ? "hook" : "probe";
  const message = `Its ${asker} ${what} uses port ${port}, which the pod does not declare. The app is assumed to answer on that port.`;
  program.guess("port", () => [message, `ports: [${[...new Set([...own, port])].join(", ")}]`], asker);
}
