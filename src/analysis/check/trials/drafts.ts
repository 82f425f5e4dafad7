// The forms in which a workload is applied for a trial.
import type { Draft } from "../../../objects/types";
import type { Workload } from "../inventory";

/** A copy with other values for some of the fields at a path. */
function withFields<T>(object: T, path: string, fields: object): T {
  if (!path) return { ...object, ...fields };
  const [step = "", ...rest] = path.split(".");
  return { ...object, [step]: withFields((object as Record<string, unknown>)[step], rest.join("."), fields) };
}

/** Gates are opened by controllers that are not in the simulation. */
export function withoutGates({ draft, podSpecPath }: Workload): Draft {
  return withFields(draft, podSpecPath, { readinessGates: undefined, schedulingGates: undefined });
}

/** It needs no other workload's pods either. */
export function onItsOwn(workload: Workload): Draft {
  const { podSpec, podSpecPath } = workload;
  const affinity = podSpec.affinity && { ...podSpec.affinity, podAffinity: undefined };
  return withFields(withoutGates(workload), podSpecPath, { affinity });
}

/** A pod that others must be near, kept to the made-up nodes that suit those. */
export function asNeighbourOf({ podSpec }: Workload, neighbour: Workload): Draft {
  const { nodeSelector, nodeName, affinity: { nodeAffinity } = {} } = podSpec;
  const affinity = { nodeAffinity, podAntiAffinity: neighbour.podSpec.affinity?.podAntiAffinity };
  return withFields(withoutGates(neighbour), neighbour.podSpecPath, { nodeSelector, nodeName, affinity });
}

/** A Job or a CronJob that waits for nothing. A bare pod is left as it is. */
export function dueAtOnce(workload: Workload, jobFields: object = {}): Draft {
  const draft = onItsOwn(workload);
  const job = { suspend: false, managedBy: undefined, ttlSecondsAfterFinished: undefined, ...jobFields };
  if (workload.kind === "Job") return withFields(draft, "spec", job);
  if (workload.kind !== "CronJob") return draft;
  const everyMinute = {
    schedule: "* * * * *",
    suspend: false,
    concurrencyPolicy: "Forbid",
    startingDeadlineSeconds: undefined,
    successfulJobsHistoryLimit: 1,
    failedJobsHistoryLimit: 1,
  };
  return withFields(withFields(draft, "spec", everyMinute), "spec.jobTemplate.spec", job);
}

/** The workload cut down to one pod that starts without delay. */
export function withOnePod(workload: Workload): Draft {
  switch (workload.kind) {
    case "Pod":
    case "DaemonSet":
      return onItsOwn(workload);
    case "Job":
    case "CronJob":
      return dueAtOnce(workload, { parallelism: 1, activeDeadlineSeconds: undefined });
    default:
      return withFields(onItsOwn(workload), "spec", { replicas: 1, paused: undefined });
  }
}
