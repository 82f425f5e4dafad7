# An image that cannot be pulled.
kubernetesVersion: 1.31.4
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test, labels: {app: test}}
  spec:
    containers:
    - {name: app, image: 'localhost:1/missing:1'}
behaviors:
- {imagePull: {fails: true}}
until: 45s
