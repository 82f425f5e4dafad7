# The pod is deleted while its last init container, a sidecar, has not started.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test, labels: {app: test}}
  spec:
    initContainers:
    - {name: setup, image: 'example/app:1'}
    - name: side
      image: 'example/app:1'
      restartPolicy: Always
      startupProbe:
        httpGet: {path: /healthz, port: 8080}
        periodSeconds: 2
        failureThreshold: 30
    containers:
    - {name: app, image: 'example/app:1'}
behaviors:
- {match: {container: setup}, exit: {after: 2s, code: 0}}
- {match: {container: side}, listensAfter: 40s, onSigterm: {exitAfter: 3s, code: 0}}
steps:
- {at: 12s, delete: pod/test}
until: 30s
