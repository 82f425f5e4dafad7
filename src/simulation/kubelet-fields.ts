// The fields of KubeletConfiguration that are not modelled. Knowing them tells a real field from a misspelt one.
import { didYouMean } from "../objects/hints";

/** These can change what happens to a pod, so setting one is an assumption. */
export const IGNORED_KUBELET_FIELDS: readonly string[] = `
  kubeReserved systemReserved reservedSystemCPUs podsPerCore
  podPidsLimit maxParallelImagePulls registryPullQPS registryBurst registerNode registerWithTaints singleProcessOOMKill
  staticPodPath staticPodURL topologyManagerPolicy`
  .trim()
  .split(/\s+/);

export const IRRELEVANT_KUBELET_FIELDS: readonly string[] = `
  apiVersion kind address port readOnlyPort healthzPort healthzBindAddress enableServer authentication authorization
  tlsCertFile tlsPrivateKeyFile tlsCipherSuites tlsMinVersion rotateCertificates serverTLSBootstrap clusterDomain clusterDNS
  resolvConf podCIDR providerID hairpinMode makeIPTablesUtilChains iptablesMasqueradeBit iptablesDropBit cgroupDriver
  cgroupRoot cgroupsPerQOS kubeletCgroups systemCgroups kubeReservedCgroup systemReservedCgroup enforceNodeAllocatable
  failCgroupV1 failSwapOn memorySwap memoryThrottlingFactor memoryManagerPolicy reservedMemory qosReserved cpuCFSQuota
  cpuCFSQuotaPeriod cpuManagerPolicy cpuManagerPolicyOptions cpuManagerReconcilePeriod topologyManagerScope
  topologyManagerPolicyOptions oomScoreAdj protectKernelDefaults seccompDefault userNamespaces
  containerRuntimeEndpoint imageServiceEndpoint imageMinimumGCAge imageMaximumGCAge imageGCHighThresholdPercent
  imageGCLowThresholdPercent imagePullCredentialsVerificationPolicy preloadedImagesVerificationAllowlist podLogsDir
  containerLogMaxSize containerLogMaxFiles containerLogMaxWorkers containerLogMonitorInterval logging tracing
  enableSystemLogHandler enableSystemLogQuery enableDebuggingHandlers enableContentionProfiling enableProfilingHandler
  enableDebugFlagsHandler showHiddenMetricsForVersion enableControllerAttachDetach volumePluginDir volumeStatsAggPeriod
  localStorageCapacityIsolation fileCheckFrequency httpCheckFrequency staticPodURLHeader streamingConnectionIdleTimeout
  nodeStatusReportFrequency nodeStatusMaxImages eventRecordQPS eventBurst kubeAPIQPS kubeAPIBurst contentType maxOpenFiles
  configMapAndSecretChangeDetectionStrategy kernelMemcgNotification runOnce tlsCurvePreferences
  memoryReservationPolicy defaultPodSysctls`
  .trim()
  .split(/\s+/);

/**
 * What is wrong with a field that the simulator does not know, unless it could be one of a newer kubelet.
 * @param homes Where the simulator's other settings belong.
 */
export function mistakeIn(
  field: string,
  known: readonly string[],
  homes: ReadonlyMap<string, string>,
): string | undefined {
  const guess = didYouMean(field, known);
  if (guess) return guess;
  const home = homes.get(field);
  if (home) return `It belongs in the settings of ${home}.`;
  const whole = known.find((name) => name.startsWith(field));
  if (whole) return `Did you mean "${whole}"?`;
  return /^[a-z][a-zA-Z\d]*$/.test(field) ? undefined : "The fields of KubeletConfiguration are in camelCase.";
}
