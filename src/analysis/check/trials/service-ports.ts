import { assumeAbout } from "../../../apiserver/cluster";
import { regularThenSidecars } from "../../../objects/pod";
import { locate } from "../../../objects/source";
import type { Service, ServicePort } from "../../../objects/types";
import { worldOf } from "../../../simulation/simulation";
import { ownerOf } from "../../../traffic/ports";
import type { Entry } from "../inventory";
import type { Findings, Trial } from "../trial";

function judgePort(trial: Trial, service: Entry, { port, targetPort }: ServicePort, index: number): Findings {
  const { pod, sim, subject } = trial;
  if (!pod || typeof targetPort !== "number") return [];
  const { podSpec } = subject.workload;
  const containers = regularThenSidecars(podSpec);
  const programs = containers.map(({ name }) => trial.runOf(name)?.spec.program);
  if (programs.some((program) => !program || program.declared.ports?.includes(targetPort))) return [];

  // A declared port is only documentation, so only a behaviour can say that nothing listens on one.
  const owner = ownerOf(podSpec, targetPort);
  const candidates = programs.filter((_, place) => !owner || containers[place] === owner);
  if (candidates.every((program) => program?.declared.ports)) {
    const open = programs.flatMap((program) => program?.declared.ports ?? []);
    return [
      trial.finding("service-port-missing", locate(service.source, `spec.ports[${index}].targetPort`), {
        evidence: `${service.ref} sends its port ${port} to port ${targetPort} of the pod, which listens on ${open.join(", ") || "none"}.`,
        fix: "Set targetPort to a port on which the app listens.",
        guesses: [],
      }),
    ];
  }
  const listed = containers.flatMap(({ ports = [] }) => ports.map(({ containerPort }) => containerPort));
  if (!owner && listed.length > 0)
    assumeAbout(worldOf(sim).cluster, pod.object, "port", `${service.ref}/${port}`, () => ({
      message: `${service.ref} sends requests to port ${targetPort}, which the pod does not declare. The app is assumed to answer on that port.`,
    }));
  return [];
}

/** Whether the pod listens on the port numbers that its Services lead to. */
export function judgeServicePorts(trial: Trial): Findings {
  // The clients of a headless Service choose their own port.
  const proxied = trial.subject.services.filter(({ draft }) => (draft as Service).spec.clusterIP !== "None");
  return proxied.flatMap((service) =>
    ((service.draft as Service).spec.ports ?? []).flatMap((port, index) =>
      port.protocol === "TCP" ? judgePort(trial, service, port, index) : [],
    ),
  );
}
