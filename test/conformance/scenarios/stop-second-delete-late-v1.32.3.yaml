# A second delete asks for a grace period that is already over.
kubernetesVersion: 1.32.3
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
- {at: 8s, delete: pod/test}
- {at: 20s, delete: pod/test, gracePeriodSeconds: 5}
until: 40s
