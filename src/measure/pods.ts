import { bootBounds } from "../analysis/exported/boot";
import { exportedContainers, type ExportedContainer, type Group } from "../analysis/exported/containers";
import { givesUpAfter } from "../analysis/exported/probe-times";
import { describeRestart, lastRestart, restartsByCause } from "../analysis/exported/restart";
import { formatDuration } from "../clock/duration";
import { InputError } from "../errors";
import { ManifestError } from "../objects/manifest-error";
import type { Owner } from "../objects/owners";
import { roleOf } from "../objects/pod";
import { readManifests, type Manifest } from "../objects/read";
import type { KubeObject } from "../objects/types";
import type { BehaviorMatch } from "../process/behavior";
import { fits } from "../process/behaviors";
import { counted } from "../render/words";
import { Simulation, worldOf } from "../simulation/simulation";
import { fact, together, type Description, type Observations } from "./facts";
import { spreadOf } from "./spread";

const NO_PODS = "this has no pod with a container's status. Give the output of `kubectl get pods,events -o json`";

/** With no pod that came up, all that is known is how long the port stayed closed. */
function unfinishedBoot(group: Group): Partial<Observations> {
  const { container, pod } = group[0];
  const closed = group.flatMap((each) => lastRestart(each)?.closedUntil ?? []);
  const probe = container.startupProbe ?? container.livenessProbe;
  if (closed.length > 0 && probe) {
    const how = `It was never seen to finish starting, which takes over ${formatDuration(Math.max(...closed))}. This value is just long enough for the probe to give up`;
    return { facts: [fact("listensAfter", formatDuration(givesUpAfter(probe).most), how)] };
  }
  if (roleOf(pod.spec, container.name) === "init") return {};
  const why =
    (container.readinessProbe ?? container.startupProbe)
      ? "none of the Ready pods became Ready soon after it started"
      : "it has no readiness or startup probe";
  return { remarks: [`Its startup time cannot be determined: ${why}.`] };
}

function boot(group: Group): Partial<Observations> {
  const all = group.flatMap((each) => bootBounds(each) ?? []);
  if (all.length === 0) return unfinishedBoot(group);
  const least = Math.min(...all.map((bounds) => bounds.least));
  const most = Math.max(...all.map((bounds) => bounds.most));
  const { startupProbe, readinessProbe, livenessProbe } = group[0].container;
  const periods = [startupProbe, readinessProbe].flatMap((probe) => (probe ? `${probe.periodSeconds}s` : []));
  const ready = `${counted(all.length, "pod")} became Ready ${spreadOf(all.map(({ readyAfter }) => readyAfter))} after the start`;
  const proviso =
    least > 0 && !all.some(({ isLeastSure }) => isLeastSure) ? ". It is less if readiness failed in between" : "";
  const how = `Between ${formatDuration(least)} and ${formatDuration(most)}: ${ready}, with a probe every ${[...new Set(periods)].join(" and ")}${proviso}`;

  // The upper bound would have `check` report kills, where the cluster shows nothing of the kind.
  const killer = startupProbe ?? livenessProbe;
  if (killer && least === 0 && most > givesUpAfter(killer).least)
    return { remarks: [`Its startup time is left out, as the possible range is too wide. ${how}.`] };
  return { facts: [fact("listensAfter", formatDuration(most), how)] };
}

function restarts(group: Group): Partial<Observations> {
  const all = restartsByCause(group);
  const remarks = all.map(describeRestart);
  const own = all.find(({ cause, ranFor }) => (cause === "exit" || cause === "oom") && ranFor !== undefined);
  if (!own) return { remarks };
  const after = formatDuration(own.ranFor ?? 0);
  const exit = own.cause === "oom" ? { after, oom: true } : { after, code: own.exitCode };
  const source = `The lastState of pod ${own.of.pod.metadata.name}`;
  const isLooping = (each: ExportedContainer): boolean =>
    each.status.restartCount > 1 && lastRestart(each)?.cause === own.cause;
  const isDown = ({ status }: ExportedContainer): boolean => status.state.waiting !== undefined;
  if (group.every(isLooping) && group.some(isDown))
    return {
      remarks,
      facts: [fact("exit", exit, `${source}. Each pod keeps ending this way, so every run is assumed to`)],
    };
  return { remarks, facts: [fact("runs", [{ exit }], `${source}. Only the first run is assumed to end this way`)] };
}

/** A Job's pod, for one, is not restarted, and so has its end in `state`. */
function lastingFailure(group: Group): Partial<Observations> {
  const failed = group.find(({ status }) => status.restartCount === 0 && status.state.terminated?.exitCode);
  const ended = failed?.status.state.terminated;
  if (!ended) return {};
  const end = `exit code ${ended.exitCode}${ended.reason ? ` (${ended.reason})` : ""}`;
  return { remarks: [`In pod ${failed.pod.metadata.name} it ended with ${end}, and has not been restarted.`] };
}

function refOf({ kind, name }: Owner): string {
  return `${kind.toLowerCase()}/${name}`;
}

/** Manifests seldom name their namespace, so a match has that, or the kind, only to tell namesakes apart. */
function matchFor({ pod, workload, container }: ExportedContainer, all: readonly ExportedContainer[]): BehaviorMatch {
  const { namespace } = pod.metadata;
  const namesakes = all.filter((other) => other.workload.name === workload.name);
  return {
    namespace: namesakes.some((other) => other.pod.metadata.namespace !== namespace) ? namespace : undefined,
    workload: namesakes.some((other) => other.workload.kind !== workload.kind) ? refOf(workload) : workload.name,
    container: container.name,
  };
}

function isChosen({ pod, workload, container }: ExportedContainer, match: BehaviorMatch | undefined): boolean {
  const owner = { kind: workload.kind, metadata: { name: workload.name } } as KubeObject;
  return fits(match, { pod, owners: [owner], container });
}

/** For a namespace with no pods, kubectl prints an empty list. */
function objectsIn(text: string, filename: string): Manifest[] {
  try {
    return readManifests(text, filename);
  } catch (error) {
    if (error instanceof ManifestError && error.message.includes("no objects passed")) return [];
    throw error;
  }
}

/** @param only Which containers are wanted. */
export function describePods(text: string, filename: string, only?: BehaviorMatch): Description[] {
  const { rules } = worldOf(new Simulation({ nodes: 0 })).cluster;
  const all = exportedContainers(objectsIn(text, filename), rules);
  if (all.length === 0) throw new InputError(filename, NO_PODS);
  const groups = all.filter(([first]) => isChosen(first, only));
  if (groups.length === 0) throw new InputError(filename, `no container matches ${JSON.stringify(only)}`);

  const firsts = all.map(([first]) => first);
  return groups.map((group) => {
    const [first] = group;
    return {
      title: `From the status of ${counted(group.length, "pod")} of ${refOf(first.workload)}, container ${first.container.name}.`,
      match: matchFor(first, firsts),
      ...together(boot(group), restarts(group), lastingFailure(group)),
    };
  });
}
