# All three probes have the same period.
kubernetesVersion: 1.34.3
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
        periodSeconds: 5
        failureThreshold: 10
      livenessProbe: {httpGet: {path: /healthz, port: 8080}, periodSeconds: 5}
      readinessProbe: {httpGet: {path: /healthz, port: 8080}, periodSeconds: 5}
behaviors:
- {listensAfter: 8s}
until: 40s
