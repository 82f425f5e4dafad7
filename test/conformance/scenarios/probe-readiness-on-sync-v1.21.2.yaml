# A neighbour's readiness flaps, and so syncs a pod whose other probe is failing.
kubernetesVersion: 1.21.2
behaviors:
- {match: {container: app}, probes: {readiness: {failing: [{}]}}}
- match: {container: flapper}
  probes: {readiness: {failing: [{from: 5s, to: 10s}, {from: 15s, to: 25s}]}}
steps:
- at: 10s
  apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: test, labels: {app: test}}
    spec:
      containers:
      - name: app
        image: 'example/app:1'
        readinessProbe: {httpGet: {path: /healthz, port: 8080}, periodSeconds: 20}
      - name: flapper
        image: 'example/app:1'
        readinessProbe:
          httpGet: {path: /healthz, port: 8080}
          periodSeconds: 1
          failureThreshold: 1
until: 50s
