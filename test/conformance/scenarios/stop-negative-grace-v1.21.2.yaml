# A delete gives a negative grace period.
kubernetesVersion: 1.21.2
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test, labels: {app: test}}
  spec:
    containers:
    - {name: app, image: 'example/app:1'}
behaviors:
- {onSigterm: ignore}
steps:
- {at: 10s, delete: pod/test, gracePeriodSeconds: -5}
until: 25s
