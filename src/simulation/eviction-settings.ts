// The kubelet's eviction settings: their schema, and the thresholds that they stand for.
import * as z from "zod";
import { MINUTE } from "../clock/duration";
import { InputError } from "../errors";
import type { Amount, EvictionConfig, Threshold } from "../kubelet/eviction/thresholds";
import { bytesOf, formatQuantity, parseQuantity, tryParseQuantity } from "../objects/quantity";
import { lazily, type DurationSchema } from "../objects/settings";
import type { UsedResource } from "../process/usage";
import type { KubeletOptions } from "./options";

/** Images and containers share the node's one filesystem. */
const MODELLED_SIGNALS: Readonly<Record<string, UsedResource>> = {
  "memory.available": "memory",
  "allocatableMemory.available": "memory",
  "nodefs.available": "disk",
  "imagefs.available": "disk",
};
/** No process uses inodes or PIDs, and a kubelet itself ignores thresholds for `containerfs`. */
const OTHER_SIGNALS = [
  "nodefs.inodesFree",
  "imagefs.inodesFree",
  "containerfs.available",
  "containerfs.inodesFree",
  "pid.available",
];

const DEFAULT_HARD = { "memory.available": "100Mi", "nodefs.available": "10%", "imagefs.available": "15%" };
const PERCENTAGE = /^(100|\d{1,2}(\.\d+)?)%$/;

export function evictionFields(duration: DurationSchema): Record<string, z.ZodType> {
  const amount = z
    .union([z.string(), z.number()])
    .refine(
      (value) => PERCENTAGE.test(String(value)) || (tryParseQuantity(String(value))?.nanos ?? -1n) >= 0n,
      'must be a quantity or a percentage, such as "500Mi" or "10%"',
    );
  const signals = [...Object.keys(MODELLED_SIGNALS), ...OTHER_SIGNALS];
  const bySignal = (value: z.ZodType): z.ZodType =>
    z.strictObject(Object.fromEntries(signals.map((signal) => [signal, value.optional()]))).nullish();
  return {
    evictionHard: bySignal(amount),
    evictionSoft: bySignal(amount),
    evictionSoftGracePeriod: bySignal(duration),
    evictionMinimumReclaim: bySignal(amount),
    evictionMaxPodGracePeriod: z.int().optional(),
    evictionPressureTransitionPeriod: duration.optional(),
    mergeDefaultEvictionSettings: z.boolean().optional(),
  };
}

function amountOf(value: string | number): Amount {
  if (PERCENTAGE.test(String(value))) return { share: parseFloat(String(value)) / 100 };
  return { bytes: bytesOf(value), text: formatQuantity(parseQuantity(value)) };
}

/** `evictionHard` replaces all the defaults, and not only those that it names. */
function thresholdsOf(options: KubeletOptions<number>): Threshold[] {
  const { evictionHard, evictionSoft, evictionSoftGracePeriod, evictionMinimumReclaim } = options;
  const hard = options.mergeDefaultEvictionSettings
    ? { ...DEFAULT_HARD, ...evictionHard }
    : (evictionHard ?? DEFAULT_HARD);

  const thresholdOf = (signal: string, value: string | number | undefined, isSoft: boolean): Threshold[] => {
    // Both of these switch a threshold off (eviction/helpers.go).
    if (value === undefined || value === "0%" || value === "100%") return [];
    const gracePeriod = isSoft ? evictionSoftGracePeriod?.[signal] : 0;
    if (gracePeriod === undefined)
      throw new InputError(
        "options.kubelet.evictionSoftGracePeriod",
        `needs an entry for the soft threshold ${signal}`,
      );
    const [resource, reclaim] = [MODELLED_SIGNALS[signal], evictionMinimumReclaim?.[signal]];
    const minimumReclaim = reclaim === undefined ? undefined : amountOf(reclaim);
    return resource ? [{ signal, resource, amount: amountOf(value), gracePeriod, minimumReclaim }] : [];
  };
  return [
    ...Object.entries(hard).flatMap(([signal, value]) => thresholdOf(signal, value, false)),
    ...Object.entries(evictionSoft ?? {}).flatMap(([signal, value]) => thresholdOf(signal, value, true)),
  ];
}

const defaultThresholds = lazily(() => thresholdsOf({}));

export function evictionConfig(options: KubeletOptions<number>): EvictionConfig {
  const statesAny = options.evictionHard ?? options.evictionSoft ?? options.evictionMinimumReclaim;
  return {
    thresholds: statesAny ? thresholdsOf(options) : defaultThresholds(),
    maxPodGracePeriodSeconds: options.evictionMaxPodGracePeriod ?? 0,
    pressureTransitionPeriod: options.evictionPressureTransitionPeriod || 5 * MINUTE,
  };
}
