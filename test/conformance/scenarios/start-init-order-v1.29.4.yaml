# An init container runs before the app.
kubernetesVersion: 1.29.4
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test, labels: {app: test}}
  spec:
    initContainers:
    - {name: setup, image: 'example/app:1'}
    containers:
    - {name: app, image: 'example/app:1'}
behaviors:
- {match: {container: setup}, exit: {after: 7s, code: 0}}
until: 25s
