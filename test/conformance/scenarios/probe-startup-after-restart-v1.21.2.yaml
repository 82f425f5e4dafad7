# A container with a startup probe crashes once.
kubernetesVersion: 1.21.2
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test, labels: {app: test}}
  spec:
    containers:
    - name: app
      image: 'example/app:1'
      startupProbe:
        httpGet: {path: /healthz, port: 8080}
        periodSeconds: 2
        failureThreshold: 20
behaviors:
- {listensAfter: 5s, runs: [{exit: {after: 14s, code: 1}}]}
until: 45s
