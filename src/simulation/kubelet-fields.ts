// The fields of KubeletConfiguration that are not modelled. Knowing them tells a real field from a misspelt one.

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
  configMapAndSecretChangeDetectionStrategy kernelMemcgNotification runOnce`
  .trim()
  .split(/\s+/);
