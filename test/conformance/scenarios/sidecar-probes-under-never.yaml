# A probed sidecar of a pod that never restarts exits once.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test, labels: {app: test}}
  spec:
    restartPolicy: Never
    initContainers:
    - name: side
      image: 'example/app:1'
      restartPolicy: Always
      readinessProbe: {httpGet: {path: /healthz, port: 8080}, periodSeconds: 1}
    containers:
    - {name: app, image: 'example/app:1'}
behaviors:
- match: {container: side}
  listensAfter: 2s
  runs: [{exit: {after: 8s, code: 1}}, {exit: {after: 6s, code: 1}}]
until: 45s
