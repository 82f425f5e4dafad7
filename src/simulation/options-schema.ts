import * as z from "zod";
import { MINUTE, SECOND } from "../clock/duration";
import { DEFAULT_LATENCIES } from "../host/latencies";
import { durationSchema, lazily, parseSettings, versionSchema, type DurationSchema } from "../objects/settings";
import type { RuntimeAdapter } from "../runtime/adapter";
import { RULE_NAMES } from "../versions/rules";
import { evictionFields } from "./eviction-settings";
import { IGNORED_KUBELET_FIELDS, IRRELEVANT_KUBELET_FIELDS, mistakeIn } from "./kubelet-fields";
import type { SimulationOptions } from "./options";

/** Options with their durations in milliseconds. */
export type Settings = SimulationOptions<number>;

function fieldsOf(names: readonly string[], schema: z.ZodType): Record<string, z.ZodType> {
  const optional = schema.optional();
  return Object.fromEntries(names.map((name) => [name, optional]));
}

function crashLoopFields(duration: DurationSchema): Record<string, z.ZodType> {
  const period = duration.refine((ms) => ms >= SECOND && ms <= 5 * MINUTE, "must be between 1s and 5m");
  return { maxContainerRestartPeriod: period.optional() };
}

function kubeletFields(duration: DurationSchema): Record<string, z.ZodType> {
  // As in a real configuration file, 0 means the default.
  const time = duration.optional();
  const group = z.strictObject({ priority: z.int(), shutdownGracePeriodSeconds: z.int().min(0) });
  return {
    featureGates: z.record(z.string(), z.boolean()).optional(),
    maxPods: z.int().min(0).optional(),
    syncFrequency: time,
    runtimeRequestTimeout: time,
    nodeStatusUpdateFrequency: time,
    nodeLeaseDurationSeconds: z.int().min(0).optional(),
    serializeImagePulls: z.boolean().optional(),
    allowedUnsafeSysctls: z.array(z.string()).nullish(),
    crashLoopBackOff: z.strictObject(crashLoopFields(duration)).optional(),
    shutdownGracePeriod: time,
    shutdownGracePeriodCriticalPods: time,
    shutdownGracePeriodByPodPriority: z.array(group).optional(),
    ...evictionFields(duration),
    ...fieldsOf([...IGNORED_KUBELET_FIELDS, ...IRRELEVANT_KUBELET_FIELDS], z.unknown()),
  };
}

const knownKubeletFields = lazily(() => Object.keys(kubeletFields(durationSchema("code"))));

export function isKnownKubeletField(field: string): boolean {
  return knownKubeletFields().includes(field);
}

/** The settings that are easy to give to a kubelet by mistake, each with where it belongs. */
const otherSettings = lazily(() => {
  const duration = durationSchema("code");
  const homes = {
    "a node": nodeFields("code"),
    "the simulation": optionFields("code"),
    "the controllerManager": controllerManagerSchema(duration).shape,
    crashLoopBackOff: crashLoopFields(duration),
  };
  return new Map(Object.entries(homes).flatMap(([home, fields]) => Object.keys(fields).map((name) => [name, home])));
});

/** Every release adds fields, so one that is unknown passes, unless it looks like a mistake. */
function kubeletSchema(duration: DurationSchema): z.ZodType {
  const schema = z.looseObject(kubeletFields(duration)).superRefine((options, context) => {
    for (const field of Object.keys(options)) {
      if (isKnownKubeletField(field)) continue;
      const mistake = mistakeIn(field, knownKubeletFields(), otherSettings());
      if (mistake) context.addIssue({ code: "custom", path: [field], message: `unknown field. ${mistake}` });
    }
  });
  // A JSON Schema cannot tell a mistake from a new field, so an editor marks both.
  return schema.meta({ additionalProperties: false });
}

function controllerManagerSchema(duration: DurationSchema): z.ZodObject {
  const period = duration.refine((ms) => ms > 0, "must be longer than 0s").optional();
  const amount = z.number().min(0).optional();
  return z.strictObject({
    terminatedPodGcThreshold: z.int().optional(),
    nodeMonitorPeriod: period,
    nodeMonitorGracePeriod: period,
    nodeEvictionRate: amount,
    secondaryNodeEvictionRate: amount,
    largeClusterSizeThreshold: z.int().min(0).optional(),
    unhealthyZoneThreshold: amount,
    resourceQuotaSyncPeriod: period,
    podEvictionTimeout: duration.optional(),
    disableForceDetachOnTimeout: z.boolean().optional(),
  });
}

function isAdapter(value: unknown): boolean {
  const { name, execSync } = Object(value) as Partial<RuntimeAdapter>;
  return typeof name === "string" && typeof execSync === "function";
}

function runtimeSchema(duration: DurationSchema, writtenIn: "code" | "file"): z.ZodType {
  const name = z.enum(["containerd", "cri-o"]);
  const named = z.strictObject({
    name,
    version: versionSchema().optional(),
    drainExecSyncIoTimeout: duration.optional(),
  });
  const adapter = z.custom(
    isAdapter,
    "must be containerd(), crio(), or an adapter with a `name` and an `execSync` function",
  );
  return z.union(writtenIn === "code" ? [adapter, name, named] : [name, named]);
}

function instantSchema(writtenIn: "code" | "file"): z.ZodType {
  const date = z.iso.datetime({ offset: true, error: 'must be a date with its zone, such as "2025-01-01T00:00:00Z"' });
  return writtenIn === "code" ? z.union([z.date(), date]) : date;
}

function nodeFields(writtenIn: "code" | "file"): Record<string, z.ZodType> {
  const taint = z.strictObject({
    key: z.string(),
    value: z.string().optional(),
    effect: z.enum(["NoSchedule", "PreferNoSchedule", "NoExecute"]),
    timeAdded: instantSchema(writtenIn).optional(),
  });
  return {
    name: z.string().optional(),
    labels: z.record(z.string(), z.string()).optional(),
    taints: z.array(taint).optional(),
    allocatable: z.record(z.string(), z.union([z.string(), z.number()])).optional(),
    unschedulable: z.boolean().optional(),
  };
}

/** The constructor's options, which are also a scenario's settings. The larger parts are built only when they are used. */
export function optionFields(writtenIn: "code" | "file"): Record<keyof Settings, z.ZodType> {
  const duration = durationSchema(writtenIn);
  const kubelet = z.lazy(lazily(() => kubeletSchema(duration)));
  const runtime = runtimeSchema(duration, writtenIn).optional();
  const node = lazily(() => z.strictObject({ ...nodeFields(writtenIn), kubelet: kubelet.optional(), runtime }));
  const levels = z.enum(["changes", "full", "off"]);
  return {
    kubernetesVersion: versionSchema().optional(),
    runtime,
    kubelet: kubelet.optional(),
    controllerManager: z.lazy(lazily(() => controllerManagerSchema(duration))).optional(),
    controllersUptime: duration.optional(),
    nodes: z.union([z.int().min(0), z.array(z.lazy(node))]).optional(),
    namespace: z
      .string()
      .regex(/^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/, "must be a namespace's name")
      .optional(),
    seed: z
      .int()
      .min(-(2 ** 31))
      .max(2 ** 32 - 1)
      .optional(),
    startTime: instantSchema(writtenIn).optional(),
    strict: z.union([z.boolean(), z.literal("all")], { error: 'must be true, false or "all"' }).optional(),
    assumeObjectsExist: z.boolean().optional(),
    rules: z.lazy(lazily(() => z.strictObject(fieldsOf(RULE_NAMES, z.boolean())))).optional(),
    latencies: z.lazy(lazily(() => z.strictObject(fieldsOf(Object.keys(DEFAULT_LATENCIES), duration)))).optional(),
    // In YAML 1.1, a bare `off` is false.
    trace: (writtenIn === "code" ? levels : z.union([levels, z.literal(false).transform(() => "off")])).optional(),
  };
}

const inCode = lazily(() => z.strictObject(optionFields("code")));

export function parseOptions(options: unknown): Settings {
  return options === undefined ? {} : (parseSettings(inCode(), options, "options") as Settings);
}
