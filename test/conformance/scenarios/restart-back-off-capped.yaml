# The kubelet caps the crash back-off at 12 s.
kubernetesVersion: 1.34.3
kubelet:
  featureGates: {ContainerRestartRules: true, KubeletCrashLoopBackOffMax: true}
  crashLoopBackOff: {maxContainerRestartPeriod: 12s}
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test, labels: {app: test}}
  spec:
    containers:
    - {name: app, image: 'example/app:1'}
behaviors:
- {exit: {after: 2s, code: 1}}
until: 75s
