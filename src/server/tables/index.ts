// What `kubectl get` shows of each kind.
import type { Cluster } from "../../apiserver/cluster";
import type { Kinds, KubeObject } from "../../objects/types";
import type { Resource } from "../discovery/catalog";
import { AUTOSCALER } from "./autoscalers";
import { type Column, CREATED_AT, NAME } from "./columns";
import * as configuration from "./configuration";
import { customColumns } from "./custom";
import { EVENT } from "./events";
import * as network from "./network";
import { NODE } from "./nodes";
import { POD } from "./pods";
import * as storage from "./storage";
import * as workloads from "./workloads";

/** The parts of a meta.k8s.io/v1 Table that depend on the kind. */
export interface Printer {
  readonly columnDefinitions: readonly object[];
  cells(object: KubeObject): unknown[];
}

const DEFAULT_COLUMNS = [NAME, CREATED_AT];

const MODELLED: { readonly [Kind in keyof Kinds]: readonly Column<Kinds[Kind]>[] } = {
  Pod: POD,
  Node: NODE,
  Event: EVENT,
  Namespace: configuration.NAMESPACE,
  ResourceQuota: configuration.RESOURCE_QUOTA,
  LimitRange: DEFAULT_COLUMNS,
  PriorityClass: configuration.PRIORITY_CLASS,
  Service: network.SERVICE,
  EndpointSlice: network.ENDPOINT_SLICE,
  PersistentVolumeClaim: storage.CLAIM,
  PersistentVolume: storage.VOLUME,
  StorageClass: storage.STORAGE_CLASS,
  CSIDriver: storage.CSI_DRIVER,
  ReplicaSet: workloads.REPLICA_SET,
  Deployment: workloads.DEPLOYMENT,
  StatefulSet: workloads.STATEFUL_SET,
  DaemonSet: workloads.DAEMON_SET,
  Job: workloads.JOB,
  CronJob: workloads.CRON_JOB,
  PodDisruptionBudget: workloads.POD_DISRUPTION_BUDGET,
  HorizontalPodAutoscaler: AUTOSCALER,
};

const BUILT_IN: Readonly<Record<string, readonly Column[]>> = {
  ...MODELLED,
  ConfigMap: configuration.CONFIG_MAP,
  Secret: configuration.SECRET,
  ServiceAccount: configuration.SERVICE_ACCOUNT,
  Lease: configuration.LEASE,
  Endpoints: network.ENDPOINTS,
  Ingress: network.INGRESS,
  ControllerRevision: workloads.CONTROLLER_REVISION,
};

function definitionOf({ name, type, format = "", description = "", priority = 0 }: Column): object {
  return { name, type, format, description, priority };
}

export function printerFor({ groupKind, custom }: Resource, { clock, rules }: Cluster): Printer {
  const ofKind = custom ? customColumns(custom.printerColumns) : (BUILT_IN[groupKind] ?? DEFAULT_COLUMNS);
  const columns = ofKind.filter(({ onlyIf }) => !onlyIf || rules[onlyIf]);
  return {
    columnDefinitions: columns.map(definitionOf),
    cells: (object) => columns.map((column) => column.cell(object, { now: clock.wallTime, rules })),
  };
}
