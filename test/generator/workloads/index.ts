import type fc from "fast-check";
import { weighted } from "../choices";
import { finished, minorOf, type GeneratedScenario } from "../parts";
import { budgets } from "./budgets";
import { cronJob } from "./cron-jobs";
import { daemonSet } from "./daemon-sets";
import { deployment } from "./deployments";
import { job } from "./jobs";
import { relabelling } from "./labels";
import { limitRange } from "./limit-ranges";
import { adoption, replicaSet } from "./replica-sets";
import { FIRST_MINOR_WITH_RESTART_RULES, restartRules } from "./restart-rules";
import { statefulSet } from "./stateful-sets";

/** An older release may lack a field that these scenarios use. */
export const FIRST_MINOR_WITH_WORKLOADS = 34;

/** What people do to workloads, a few operations at a time. */
export function workloadScenario(kubernetesVersion: string): fc.Arbitrary<GeneratedScenario> {
  const minor = minorOf(kubernetesVersion);
  return weighted(
    [22, deployment],
    [4, replicaSet],
    [5, adoption],
    [19, statefulSet],
    [9, daemonSet],
    [17, job],
    [6, cronJob],
    [5, relabelling],
    [8, budgets],
    [5, limitRange],
    [minor >= FIRST_MINOR_WITH_RESTART_RULES ? 10 : 0, restartRules(minor)],
  ).map((sketch) => finished(kubernetesVersion, sketch));
}
