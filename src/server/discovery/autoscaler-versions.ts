// A HorizontalPodAutoscaler in each of its shapes. What `v1` has no field for, it carries in annotations.
import { fieldAt, getField, isRecord, setField } from "../../objects/plain";
import type { KubeObject, RawObject } from "../../objects/types";

interface Autoscaler extends KubeObject {
  readonly spec?: RawObject;
  readonly status?: RawObject;
}

const METRICS = "autoscaling.alpha.kubernetes.io/metrics";
const BEHAVIOR = "autoscaling.alpha.kubernetes.io/behavior";

const OF_RESOURCES = {
  name: "name",
  container: "container",
  targetAverageUtilization: "target.averageUtilization",
  targetAverageValue: "target.averageValue",
};

/** By a metric's source: each field of `v2beta1` and of the annotation, with its path in `v2`. */
const METRIC_FIELDS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  resource: OF_RESOURCES,
  containerResource: OF_RESOURCES,
  pods: { metricName: "metric.name", selector: "metric.selector", targetAverageValue: "target.averageValue" },
  object: {
    target: "describedObject",
    metricName: "metric.name",
    selector: "metric.selector",
    targetValue: "target.value",
    averageValue: "target.averageValue",
  },
  external: {
    metricName: "metric.name",
    metricSelector: "metric.selector",
    targetValue: "target.value",
    targetAverageValue: "target.averageValue",
  },
};

function listOf(value: unknown): RawObject[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

function mapSource(metric: RawObject, convert: (source: unknown, fields: [string, string][]) => object): RawObject {
  const sources = Object.entries(METRIC_FIELDS).filter(([name]) => metric[name]);
  const converted = sources.map(([name, fields]) => [name, convert(metric[name], Object.entries(fields))]);
  return { type: metric.type, ...Object.fromEntries(converted) };
}

function toOldMetric(metric: RawObject): RawObject {
  return mapSource(metric, (source, fields) =>
    Object.fromEntries(fields.map(([old, path]) => [old, fieldAt(source, path)])),
  );
}

function toNewMetric(metric: RawObject): RawObject {
  return mapSource(metric, (source, fields) => {
    const result: RawObject = {};
    for (const [old, path] of fields) {
      const [key = "", inner] = path.split(".");
      const value = getField(source, old);
      if (value !== undefined) result[key] = inner ? { ...(result[key] as object), [inner]: value } : value;
    }
    const { averageUtilization, averageValue } = (result.target ?? {}) as RawObject;
    const type = averageUtilization ? "Utilization" : averageValue ? "AverageValue" : "Value";
    return { ...result, target: { type, ...(result.target as object) } };
  });
}

/** The annotation has the names of Go's fields, which begin with a capital. */
function withInitials(value: unknown, change: (initial: string) => string): unknown {
  if (Array.isArray(value)) return value.map((item) => withInitials(item, change));
  if (!isRecord(value)) return value;
  const result: RawObject = {};
  for (const [key, field] of Object.entries(value))
    if (field !== null) setField(result, key.replace(/^./, change), withInitials(field, change));
  return result;
}

/** The server passes over an annotation that it cannot read. */
function parseAnnotation(text = ""): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function withAnnotations(autoscaler: Autoscaler, metrics?: string, behavior?: string): KubeObject["metadata"] {
  const all = Object.entries({ ...autoscaler.metadata.annotations, [METRICS]: metrics, [BEHAVIOR]: behavior });
  const set = all.filter((entry): entry is [string, string] => entry[1] !== undefined);
  return { ...autoscaler.metadata, annotations: set.length > 0 ? Object.fromEntries(set) : undefined };
}

function oldToV2(autoscaler: Autoscaler): Autoscaler {
  const { annotations } = autoscaler.metadata;
  const { targetCPUUtilizationPercentage: cpu, metrics: ofBeta, ...spec } = autoscaler.spec ?? {};
  const ofCpu = cpu ? [{ type: "Resource", resource: { name: "cpu", targetAverageUtilization: cpu } }] : [];
  const metrics = [...listOf(ofBeta ?? parseAnnotation(annotations?.[METRICS])), ...ofCpu].map(toNewMetric);
  const behavior = withInitials(parseAnnotation(annotations?.[BEHAVIOR]), (initial) => initial.toLowerCase());
  return {
    ...autoscaler,
    metadata: withAnnotations(autoscaler),
    spec: { ...spec, metrics: metrics.length > 0 ? metrics : undefined, behavior },
  };
}

function cpuUtilizationIn(metric: RawObject, part: "target" | "current"): unknown {
  return fieldAt(metric, "resource.name") === "cpu"
    ? fieldAt(metric, `resource.${part}.averageUtilization`)
    : undefined;
}

function v2ToV1(autoscaler: Autoscaler): Autoscaler {
  const { metrics, behavior, ...spec } = autoscaler.spec ?? {};
  const cpu = listOf(metrics).find((metric) => cpuUtilizationIn(metric, "target"));
  const others = listOf(metrics).filter((metric) => metric !== cpu);
  const ofMetrics = others.length > 0 ? JSON.stringify(others.map(toOldMetric)) : undefined;
  const ofBehavior = JSON.stringify(withInitials(behavior, (initial) => initial.toUpperCase()));
  return {
    ...autoscaler,
    metadata: withAnnotations(autoscaler, ofMetrics, ofBehavior),
    spec: { ...spec, targetCPUUtilizationPercentage: cpu && cpuUtilizationIn(cpu, "target") },
  };
}

/** A status keeps the shape in which it was written, which need not be that of the object around it. */
function statusAt(isV1: boolean, status: RawObject = {}): RawObject {
  const { currentCPUUtilizationPercentage: cpu, currentMetrics, conditions, ...rest } = status;
  if (isV1) {
    const measured = listOf(currentMetrics).map((metric) => cpuUtilizationIn(metric, "current"));
    const currentCPUUtilizationPercentage = cpu ?? measured.find((value) => value !== undefined);
    return { currentReplicas: 0, desiredReplicas: 0, ...rest, currentCPUUtilizationPercentage };
  }
  const ofCpu = { type: "Resource", resource: { name: "cpu", current: { averageUtilization: cpu } } };
  return { desiredReplicas: 0, ...rest, currentMetrics: cpu === undefined ? currentMetrics : [ofCpu], conditions };
}

/** @param apiVersion `v1`, or `v2` or `v2beta2`, which have one shape. */
export function convertAutoscaler(stored: Autoscaler, apiVersion: string): Autoscaler {
  const isV1 = apiVersion === "autoscaling/v1";
  const status = statusAt(isV1, stored.status);
  if (stored.apiVersion === apiVersion) return { ...stored, status };
  const isOld = stored.apiVersion === "autoscaling/v1" || stored.apiVersion === "autoscaling/v2beta1";
  const asV2 = isOld ? oldToV2(stored) : stored;
  return { ...(isV1 ? v2ToV1(asV2) : asV2), apiVersion, status };
}
