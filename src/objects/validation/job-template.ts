// A Job's template is fixed, but a queue may still say where a suspended Job's pods go, and how large they are.
import type { Rules } from "../../versions/rules";
import { isConditionTrue } from "../conditions";
import type { Container, Job, PodSpec, PodTemplateSpec } from "../types";
import type { Causes } from "./causes";

function withoutPlacement(spec: PodSpec): PodSpec {
  const affinity = { ...spec.affinity, nodeAffinity: undefined };
  return { ...spec, affinity, nodeSelector: undefined, tolerations: undefined, schedulingGates: undefined };
}

function withoutSizes(spec: PodSpec): PodSpec {
  const unsized = (container: Container): Container => ({ ...container, resources: {} });
  return { ...spec, containers: spec.containers.map(unsized), initContainers: spec.initContainers?.map(unsized) };
}

function isAtRest({ spec, status }: Job): boolean {
  const hasStopped = !status.startTime || isConditionTrue(status, "Suspended");
  return !!spec.suspend && hasStopped && !status.active;
}

export function validateTemplateUpdate(causes: Causes, template: PodTemplateSpec, previous: Job, rules: Rules): void {
  const isYetToStart = !!previous.spec.suspend && !previous.status.startTime;
  const mayMove = rules.suspendedJobMoves ? isAtRest(previous) : isYetToStart;
  const mayResize = rules.suspendedJobResizes && isAtRest(previous);
  const fixedSpecOf = ({ spec }: PodTemplateSpec): PodSpec => (mayMove ? withoutPlacement(spec) : spec);
  const fixedPartOf = (each: PodTemplateSpec): object => {
    if (mayResize) return withoutSizes(fixedSpecOf(each));
    return mayMove ? { spec: fixedSpecOf(each) } : each;
  };
  const path = mayResize ? "spec.template.spec" : "spec.template";
  causes.immutable(path, fixedPartOf(template), fixedPartOf(previous.spec.template));
}
