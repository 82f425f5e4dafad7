import { formatAge } from "../../kubectl/pod-table";
import { isConditionTrue } from "../../objects/conditions";
import { controllerOf, isTerminating } from "../../objects/pod";
import { groupOf } from "../../objects/kinds";
import { parseTime } from "../../objects/time";
import type {
  CronJob,
  DaemonSet,
  Deployment,
  Job,
  KubeObject,
  LabelSelector,
  PodDisruptionBudget,
  PodTemplateSpec,
  ReplicaSet,
  StatefulSet,
} from "../../objects/types";
import { formatLabels, selectorCell, textAt } from "./cells";
import { AGE, ageOf, boolean, type Column, type Context, integer, NAME, NONE, onlyIf, text, wide } from "./columns";

interface PodOwnerSpec {
  readonly template: PodTemplateSpec;
  readonly selector?: LabelSelector;
}

interface PodOwner {
  readonly spec: PodOwnerSpec;
}

const containerNames = ({ template }: PodOwnerSpec): string =>
  template.spec.containers.map(({ name }) => name).join(",");
const images = ({ template }: PodOwnerSpec): string => template.spec.containers.map(({ image }) => image).join(",");

const CONTAINERS = wide(text<PodOwner>("Containers", ({ spec }) => containerNames(spec)));
const IMAGES = wide(text<PodOwner>("Images", ({ spec }) => images(spec)));
const SELECTOR = wide(text<PodOwner>("Selector", ({ spec }) => selectorCell(spec.selector)));
const READY = text<Deployment | StatefulSet>(
  "Ready",
  ({ spec, status }) => `${status.readyReplicas ?? 0}/${spec.replicas}`,
);

export const DEPLOYMENT: readonly Column<Deployment>[] = [
  NAME,
  READY,
  text("Up-to-date", ({ status }) => status.updatedReplicas ?? 0),
  text("Available", ({ status }) => status.availableReplicas ?? 0),
  AGE,
  CONTAINERS,
  IMAGES,
  SELECTOR,
];

export const REPLICA_SET: readonly Column<ReplicaSet>[] = [
  NAME,
  integer("Desired", ({ spec }) => spec.replicas),
  integer("Current", ({ status }) => status.replicas),
  integer("Ready", ({ status }) => status.readyReplicas),
  AGE,
  CONTAINERS,
  IMAGES,
  SELECTOR,
];

export const STATEFUL_SET: readonly Column<StatefulSet>[] = [NAME, READY, AGE, CONTAINERS, IMAGES];

export const DAEMON_SET: readonly Column<DaemonSet>[] = [
  NAME,
  integer("Desired", ({ status }) => status.desiredNumberScheduled),
  integer("Current", ({ status }) => status.currentNumberScheduled),
  integer("Ready", ({ status }) => status.numberReady),
  integer("Up-to-date", ({ status }) => status.updatedNumberScheduled),
  integer("Available", ({ status }) => status.numberAvailable),
  text("Node Selector", ({ spec }) => formatLabels(spec.template.spec.nodeSelector)),
  AGE,
  CONTAINERS,
  IMAGES,
  SELECTOR,
];

function controllerName(object: KubeObject): string {
  const owner = controllerOf(object);
  if (!owner) return NONE;
  const groupKind = [owner.kind.toLowerCase(), groupOf(owner.apiVersion)].filter(Boolean).join(".");
  return `${groupKind}/${owner.name}`;
}

export const CONTROLLER_REVISION: readonly Column[] = [
  NAME,
  text("Controller", controllerName),
  text("Revision", (revision) => Number(textAt(revision, "revision"))),
  AGE,
];

function jobStatus(job: Job): string {
  const holds = (type: string): boolean => isConditionTrue(job.status, type);
  const result = ["Complete", "Failed"].find(holds);
  if (result) return result;
  if (isTerminating(job)) return "Terminating";
  return ["Suspended", "FailureTarget", "SuccessCriteriaMet"].find(holds) ?? "Running";
}

function completions({ spec, status: { succeeded = 0 } }: Job): string {
  if (spec.completions !== undefined) return `${succeeded}/${spec.completions}`;
  return spec.parallelism > 1 ? `${succeeded}/1 of ${spec.parallelism}` : `${succeeded}/1`;
}

/** A Job that has failed has no completion time, so its duration keeps growing. */
function duration({ status: { startTime, completionTime } }: Job, { now }: Context): string {
  if (!startTime) return "";
  const end = completionTime ? parseTime(completionTime) : now;
  return formatAge(end - parseTime(startTime));
}

export const JOB: readonly Column<Job>[] = [
  NAME,
  onlyIf("jobTablesShowStatusAndZone", text("Status", jobStatus)),
  text("Completions", completions),
  text("Duration", duration),
  AGE,
  CONTAINERS,
  IMAGES,
  SELECTOR,
];

export const CRON_JOB: readonly Column<CronJob>[] = [
  NAME,
  text("Schedule", ({ spec }) => spec.schedule),
  onlyIf(
    "jobTablesShowStatusAndZone",
    text("Timezone", ({ spec }) => spec.timeZone ?? NONE),
  ),
  boolean("Suspend", ({ spec }) => (spec.suspend ? "True" : "False")),
  integer("Active", ({ status }) => status.active?.length),
  text("Last Schedule", ({ status }, context) =>
    status.lastScheduleTime ? ageOf(status.lastScheduleTime, context) : NONE,
  ),
  AGE,
  wide(text("Containers", ({ spec }) => containerNames(spec.jobTemplate.spec))),
  wide(text("Images", ({ spec }) => images(spec.jobTemplate.spec))),
  wide(text("Selector", ({ spec }) => selectorCell(spec.jobTemplate.spec.selector))),
];

export const POD_DISRUPTION_BUDGET: readonly Column<PodDisruptionBudget>[] = [
  NAME,
  text("Min Available", ({ spec }) => String(spec.minAvailable ?? "N/A")),
  text("Max Unavailable", ({ spec }) => String(spec.maxUnavailable ?? "N/A")),
  integer("Allowed Disruptions", ({ status }) => status.disruptionsAllowed),
  AGE,
];
