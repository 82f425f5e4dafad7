import { behaviorsFitting } from "./behaviors";
import { APP, commandLineOf, needsShell, treatmentOfContainer, treatmentOfHandler, UTILITIES } from "./commands";
import type { DescribedContainer } from "./containers";
import { handlersOf, PROBES, UNREACHABLE_REGISTRY } from "./kinds";
import type { Behavior, Conduct } from "./scenario";
import { MOST_BYTES, pointsOf } from "./usage";

/** These go into the pod's spec or its image, before a workload's pod has a name. */
const FIXED_BY_THE_TEMPLATE = ["ports", "missingPrograms", "imageUser", "entrypoint", "stopSignal"] as const;
const ACTED_BY_THE_APP = ["listensAfter", "exit", "onSigterm", "onSignal", "memory", "disk"] as const;

export const conductsOf = ({ identity }: DescribedContainer, behaviors: Behavior[]): Conduct[] =>
  behaviorsFitting(behaviors, identity).flatMap((one) => [one, ...(one.runs ?? [])]);

function* beyondCommand({ container, behavior }: DescribedContainer, conducts: Conduct[]): Iterable<string> {
  const treatment = treatmentOfContainer(container, behavior);
  const commandLine = commandLineOf(container, behavior);
  if (treatment === "foreign") yield `the program ${commandLine[0]} (call the app ${APP})`;
  if (treatment === "real" && !new RegExp(`\\b${APP}\\b`).test(commandLine.join(" ")))
    for (const field of ACTED_BY_THE_APP)
      if (conducts.some((conduct) => conduct[field])) yield `${field} for a command line that does not run ${APP}`;
  const inTheImage = behavior.missingPrograms?.find((program) => [APP, ...UTILITIES].includes(program));
  if (inTheImage && needsShell(container, behavior)) yield `a real command line in an image without ${inTheImage}`;
}

function* beyondHandlers({ container, behavior }: DescribedContainer, conducts: Conduct[]): Iterable<string> {
  for (const { role, name, handler } of handlersOf(container)) {
    if ("grpc" in handler) yield `a gRPC ${name} probe`;
    const command = handler.exec?.command;
    const treatment = command && treatmentOfHandler(command, behavior);
    if (treatment === "foreign")
      yield `the command of its ${name} ${role} (write one word, such as /bin/check, and give a behaviour)`;
    if (treatment === "real" && conducts.some(({ probes, hooks }) => name in { ...probes, ...hooks }))
      yield `a behaviour for a ${name} ${role} that runs a real program`;
  }
  for (const name of PROBES)
    if (container[`${name}Probe`]?.tcpSocket && conducts.some(({ probes }) => probes?.[name]))
      yield `a behaviour for a TCP ${name} probe`;
}

function* beyondImage({ container, behavior }: DescribedContainer, conducts: Conduct[]): Iterable<string> {
  if (container.lifecycle?.stopSignal) yield "lifecycle.stopSignal";
  const { stopSignal = "SIGTERM", onSignal } = behavior;
  if (stopSignal !== "SIGTERM" && !onSignal?.[stopSignal]) yield `stopSignal with no onSignal.${stopSignal}`;
  const pullFails = conducts.some(({ imagePull }) => imagePull?.fails);
  if (container.image && pullFails !== container.image.startsWith(UNREACHABLE_REGISTRY))
    yield `imagePull.fails without an image under ${UNREACHABLE_REGISTRY}, or the reverse`;
}

function* beyondUsage({ container }: DescribedContainer, conducts: Conduct[]): Iterable<string> {
  for (const field of ["memory", "disk"] as const)
    if (conducts.some((conduct) => pointsOf(conduct[field] ?? 0).some(({ bytes }) => bytes > MOST_BYTES)))
      yield `more than 1Gi of ${field}`;
  if (container.securityContext?.readOnlyRootFilesystem && conducts.some(({ disk }) => disk))
    yield "disk with a read-only root filesystem";
}

/** What the lab cannot act out of one container. */
export function* beyondContainer(described: DescribedContainer, behaviors: Behavior[]): Iterable<string> {
  const { container, identity } = described;
  const conducts = conductsOf(described, behaviors);
  yield* beyondCommand(described, conducts);
  yield* beyondHandlers(described, conducts);
  yield* beyondImage(described, conducts);
  yield* beyondUsage(described, conducts);
  if (conducts.some(({ exit }) => exit?.oom) && !container.resources?.limits?.memory)
    yield "exit.oom with no memory limit";
  if (identity.pod) return;
  const byPodName = behaviorsFitting(behaviors, identity).filter(({ match }) => match?.pod);
  for (const field of FIXED_BY_THE_TEMPLATE)
    if (byPodName.some((one) => field in one)) yield `${field} matched by the name of a workload's pod`;
}
