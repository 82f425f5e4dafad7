# A sidecar keeps exiting with 0.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test, labels: {app: test}}
  spec:
    initContainers:
    - {name: side, image: 'example/app:1', restartPolicy: Always}
    containers:
    - {name: app, image: 'example/app:1'}
behaviors:
- {match: {container: side}, exit: {after: 4s, code: 0}}
until: 45s
