# The crash back-off starts at 1 s.
kubernetesVersion: 1.34.3
kubelet:
  featureGates: {ReduceDefaultCrashLoopBackOffDecay: true}
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test, labels: {app: test}}
  spec:
    containers:
    - {name: app, image: 'example/app:1'}
behaviors:
- {exit: {after: 2s, code: 1}}
until: 50s
