import type { Cluster } from "../apiserver/cluster";
import { MINUTE, SECOND } from "../clock/duration";
import type { ControllerManagerConfig } from "../controllers/control-plane";
import { InputError } from "../errors";
import type { KubeletConfig, ShutdownGroup } from "../kubelet/context";
import { CRITICAL_PRIORITY } from "../objects/pod";
import type { RuntimeAdapter } from "../runtime/adapter";
import { containerd } from "../runtime/containerd";
import { crio } from "../runtime/crio";
import { ruleOfGate, type Rules } from "../versions/rules";
import { evictionConfig } from "./eviction-settings";
import { IGNORED_KUBELET_FIELDS } from "./kubelet-fields";
import type { ControllerManagerOptions, KubeletOptions, RuntimeOption } from "./options";
import { isKnownKubeletField } from "./options-schema";

// From the user's settings to each component's configuration, with Kubernetes' defaults.

export function withDefaults<T extends object>(defaults: T, given: Partial<T> | undefined): T {
  return given
    ? { ...defaults, ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) }
    : defaults;
}

export function runtimeOf(option: RuntimeOption<number> = "containerd"): RuntimeAdapter {
  if (typeof option === "string") return option === "cri-o" ? crio() : containerd();
  if ("execSync" in option) return option;
  const { name, ...options } = option;
  return name === "cri-o" ? crio(options) : containerd(options);
}

export function controllerManagerConfig(
  options: ControllerManagerOptions<number> | undefined,
  rules: Rules,
): ControllerManagerConfig {
  const defaults = {
    terminatedPodGcThreshold: 12_500,
    nodeMonitorPeriod: 5 * SECOND,
    nodeMonitorGracePeriod: (rules.longerNodeMonitorGrace ? 50 : 40) * SECOND,
    nodeEvictionRate: 0.1,
    secondaryNodeEvictionRate: 0.01,
    largeClusterSizeThreshold: 50,
    unhealthyZoneThreshold: 0.55,
    resourceQuotaSyncPeriod: 5 * MINUTE,
    podEvictionTimeout: 5 * MINUTE,
    disableForceDetachOnTimeout: false,
  };
  return withDefaults(defaults, options);
}

/** As in a real configuration file, 0 means the default. */
export function kubeletConfig(options: KubeletOptions<number>, rules: Rules): KubeletConfig {
  return {
    syncFrequency: options.syncFrequency || MINUTE,
    runtimeRequestTimeout: options.runtimeRequestTimeout || 2 * MINUTE,
    nodeStatusUpdateFrequency: options.nodeStatusUpdateFrequency || 10 * SECOND,
    nodeLeaseDuration: (options.nodeLeaseDurationSeconds || 40) * SECOND,
    serializeImagePulls: options.serializeImagePulls ?? true,
    allowedUnsafeSysctls: options.allowedUnsafeSysctls ?? [],
    maxContainerRestartPeriod: options.crashLoopBackOff?.maxContainerRestartPeriod,
    shutdownGroups: shutdownGroups(options, rules),
    eviction: evictionConfig(options),
  };
}

/** Refuses what a real kubelet would refuse to start with. */
function shutdownGroups(options: KubeletOptions<number>, rules: Rules): ShutdownGroup[] {
  const {
    shutdownGracePeriod: total = 0,
    shutdownGracePeriodCriticalPods: critical = 0,
    shutdownGracePeriodByPodPriority: groups = [],
  } = options;
  const refuse = (field: keyof KubeletOptions, problem: string): never => {
    throw new InputError(`options.kubelet.${field}`, problem);
  };
  if (critical > total) refuse("shutdownGracePeriodCriticalPods", "must not be longer than shutdownGracePeriod");
  if (total > 0 && !rules.gracefulNodeShutdown)
    refuse("shutdownGracePeriod", "needs the GracefulNodeShutdown feature, on from 1.21");
  const regular = { priority: 0, period: total - critical };
  if (groups.length === 0) return total === 0 ? [] : [regular, { priority: CRITICAL_PRIORITY, period: critical }];

  const field = "shutdownGracePeriodByPodPriority";
  if (total > 0) refuse(field, "cannot be used together with shutdownGracePeriod");
  if (!rules.shutdownByPodPriority || !rules.gracefulNodeShutdown)
    refuse(field, "needs the GracefulNodeShutdownBasedOnPodPriority feature, on from 1.24");
  return groups
    .map(({ priority, shutdownGracePeriodSeconds }) => ({ priority, period: shutdownGracePeriodSeconds * SECOND }))
    .sort((a, b) => a.priority - b.priority);
}

export function noteIgnoredSettings({ assumptions }: Cluster, options: KubeletOptions<number>, rules: Rules): void {
  const ignore = (field: string, message: string): void =>
    assumptions.assume("ignored", { part: `kubelet/${field}` }, () => ({ message }));
  for (const field of Object.keys(options)) {
    if (IGNORED_KUBELET_FIELDS.includes(field)) ignore(field, `The kubelet setting ${field} is not modelled.`);
    if (isKnownKubeletField(field)) continue;
    const message = `The kubelet setting ${field} is unknown. It is assumed to be newer than kubelet-sim, and to change nothing.`;
    assumptions.assume("unknown", { part: `kubelet/${field}` }, () => ({ message }));
  }
  for (const gate of Object.keys(options.featureGates ?? {}))
    if (!ruleOfGate(gate)) ignore(`featureGates.${gate}`, `The feature gate ${gate} is not modelled, or is misspelt.`);
  if (options.crashLoopBackOff && !rules.crashLoopBackOffMax)
    ignore("crashLoopBackOff", "crashLoopBackOff has no effect without the KubeletCrashLoopBackOffMax feature gate.");
}
