# A container crashes once, for the RESTARTS column.
kubernetesVersion: 1.22.4
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test, labels: {app: test}}
  spec:
    containers:
    - {name: app, image: 'example/app:1'}
behaviors:
- {runs: [{exit: {after: 6s, code: 1}}]}
until: 30s
