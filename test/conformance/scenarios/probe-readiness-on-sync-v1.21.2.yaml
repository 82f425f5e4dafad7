# A neighbour's readiness flaps, and so syncs a pod whose other probe is failing and has a long period.
kubernetesVersion: 1.21.2
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test, labels: {app: test}}
  spec:
    containers:
    - name: app
      image: 'example/app:1'
      readinessProbe: {httpGet: {path: /healthz, port: 8080}, periodSeconds: 60}
    - name: flapper
      image: 'example/app:1'
      readinessProbe:
        httpGet: {path: /healthz, port: 8080}
        periodSeconds: 1
        failureThreshold: 1
behaviors:
- {match: {container: app}, probes: {readiness: {failing: [{to: 10s}]}}}
- {match: {container: flapper}, probes: {readiness: {failing: [{from: 16s, to: 22s}]}}}
until: 45s
