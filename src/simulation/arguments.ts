import * as z from "zod";
import type { PatchType } from "../apiserver/patch";
import type { Duration } from "../clock/duration";
import { InputError } from "../errors";
import { checkQualifiedName } from "../objects/names";
import { durationSchema, lazily, parseSettings } from "../objects/settings";
import type { Labels } from "../objects/types";

// The options of the facade's methods. A misspelt one is an error here, as it is everywhere.

export interface InNamespace {
  readonly namespace?: string | undefined;
}

export interface ApplyOptions extends InNamespace {
  /** For error messages. */
  readonly filename?: string;
}

export interface DeleteOptions extends InNamespace {
  /** 0 is a forced delete. */
  readonly gracePeriodSeconds?: number;
  /** As `kubectl delete --force`: the same as a grace period of 0. */
  readonly force?: boolean;
  /** What becomes of what the object owns. Default `"background"`, as in kubectl. */
  readonly cascade?: "background" | "foreground" | "orphan";
}

export interface EvictOptions extends InNamespace {
  readonly gracePeriodSeconds?: number;
}

export interface PatchOptions extends InNamespace {
  /** Default `"strategic"`, as in kubectl. */
  readonly type?: PatchType;
}

export interface DrainOptions<Time = Duration> {
  readonly gracePeriodSeconds?: number;
  /** As in kubectl, by default it retries for ever. */
  readonly timeout?: Time;
}

export interface HangOptions extends InNamespace {
  /** Needed if the pod has more than one regular container. */
  readonly container?: string;
}

export interface CrashOptions extends HangOptions {
  /** Default 1. */
  readonly code?: number;
  /** The OOM killer ends it, with code 137 and the reason `OOMKilled`. */
  readonly oom?: boolean;
}

export interface ListOptions extends InNamespace {
  /** Labels that must all be there, or a selector as `kubectl -l` takes it. */
  readonly labels?: Labels | string;
}

export interface RunUntilOptions<Time = Duration> {
  /** Default one hour. */
  readonly within?: Time;
  /** Returns at once if the predicate already holds. Otherwise that is an error, because stale state would pass. */
  readonly mayAlreadyHold?: boolean;
}

export interface TrafficOptions<Time = Duration> extends InNamespace {
  /** Requests a second. It can be a fraction. */
  readonly rate: number;
  /** By default what the serving container's behaviour declares, else 0. */
  readonly requestTakes?: Time;
  /** How long the proxy takes to learn of a new endpoint, and of one that has gone. Unstated, it is a guess of 0. */
  readonly routingLag?: Time | { readonly add?: Time; readonly remove?: Time };
  /** The Service's port or, for a workload, the container's: by number or by name. */
  readonly port?: number | string;
  /**
   * Who keeps connections alive: a `proxy` with a pool for each endpoint, such as an ingress controller, or each `client`,
   * whose connection stays with its pod. With `false`, each request has a new connection.
   */
  readonly keepAlive?: false | "proxy" | "client";
}

export interface LoadBalancerOptions<Time = Duration> extends InNamespace {
  /** The condition that it sets as it registers a pod that has this readiness gate. */
  readonly readinessGate?: string;
  /** From when a pod's containers are ready until it gets requests. */
  readonly registersAfter: Time;
  /** From when a pod is terminating, or no longer ready, until it gets no new request. */
  readonly deregistersAfter: Time;
}

interface Parsed {
  get: InNamespace;
  apply: ApplyOptions;
  delete: DeleteOptions;
  evict: EvictOptions;
  patch: PatchOptions;
  drain: DrainOptions<number>;
  hang: HangOptions;
  crash: CrashOptions;
  list: ListOptions;
  runUntil: RunUntilOptions<number>;
  traffic: TrafficOptions<number>;
  loadBalancer: LoadBalancerOptions<number>;
}

/** Each method's options. A scenario's step has the same. */
export function methodOptions(writtenIn: "code" | "file"): Record<keyof Parsed, z.ZodRawShape> {
  const namespace = z.string().min(1).optional();
  const seconds = z.int().min(-(2 ** 31));
  const gracePeriodSeconds = seconds.max(2 ** 31).optional();
  const text = z.string().optional();
  const flag = z.boolean().optional();
  const duration = durationSchema(writtenIn);
  const time = duration.optional();
  const conditionType = z
    .string()
    .refine((name) => checkQualifiedName(name).length === 0, 'must be a condition type, such as "example.com/ready"');
  return {
    get: { namespace },
    apply: { namespace, filename: text },
    delete: {
      namespace,
      gracePeriodSeconds,
      force: flag,
      cascade: z.enum(["background", "foreground", "orphan"]).optional(),
    },
    evict: { namespace, gracePeriodSeconds },
    patch: { namespace, type: z.enum(["strategic", "merge", "json"]).optional() },
    drain: { gracePeriodSeconds, timeout: time },
    hang: { namespace, container: text },
    crash: { namespace, container: text, code: z.int().min(0).max(255).optional(), oom: flag },
    list: { namespace, labels: z.union([z.string(), z.record(z.string(), z.string())]).optional() },
    runUntil: { within: time, mayAlreadyHold: flag },
    traffic: {
      namespace,
      rate: z.number().positive().max(1e9),
      requestTakes: time,
      routingLag: z.union([time, z.strictObject({ add: time, remove: time })]).optional(),
      port: z.union([z.int().min(1).max(65_535), z.string().min(1)]).optional(),
      keepAlive: z.literal([false, "proxy", "client"]).optional(),
    },
    loadBalancer: {
      namespace,
      readinessGate: conditionType.optional(),
      registersAfter: duration,
      deregistersAfter: duration,
    },
  };
}

const inCode = lazily(() => methodOptions("code"));
const schemas: Partial<Record<keyof Parsed, z.ZodType>> = {};

export function optionsOf<Method extends keyof Parsed>(method: Method, options: unknown): Parsed[Method] {
  if (options === undefined && method !== "traffic" && method !== "loadBalancer") return {} as Parsed[Method];
  const schema = (schemas[method] ??= z.strictObject(inCode()[method]));
  return parseSettings(schema, options, "options") as Parsed[Method];
}

export function checkFunction(value: unknown, path: string): void {
  if (typeof value !== "function")
    throw new InputError(path, `must be a function, not ${value === null ? "null" : typeof value}`);
}
