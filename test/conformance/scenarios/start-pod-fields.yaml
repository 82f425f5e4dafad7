# The conditions and generations of a pod, before and after its spec changes.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test, labels: {app: test}}
  spec:
    containers:
    - {name: app, image: 'example/app:1'}
steps:
- {at: 6s, patch: pod/test, with: {spec: {activeDeadlineSeconds: 600}}}
until: 12s
