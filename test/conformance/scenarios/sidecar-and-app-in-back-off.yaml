# A sidecar and the only regular container are in back-off together.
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
- {match: {container: side}, runs: [{exit: {after: 6s, code: 1}}, {exit: {after: 2s, code: 1}}]}
- {match: {container: app}, runs: [{exit: {after: 3s, code: 1}}, {exit: {after: 1s, code: 1}}]}
until: 45s
