# Two DaemonSets roll: one stops its old pod first, and one surges.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: agent}
  spec:
    selector:
      matchLabels: {app: agent}
    template:
      metadata:
        labels: {app: agent}
      spec:
        containers:
        - name: app
          image: example/app:1
          readinessProbe:
            httpGet: {path: /healthz, port: 8080}
            periodSeconds: 2
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: surging}
  spec:
    minReadySeconds: 4
    updateStrategy:
      rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
    selector:
      matchLabels: {app: surging}
    template:
      metadata:
        labels: {app: surging}
      spec:
        containers:
        - name: app
          image: example/app:1
          readinessProbe:
            httpGet: {path: /healthz, port: 8080}
            periodSeconds: 2
behaviors:
- listensAfter: 7s
  onSigterm: {exitAfter: 5s, code: 0}
steps:
- {at: 18s, rolloutRestart: daemonset/agent}
- {at: 20s, rolloutRestart: daemonset/surging}
until: 50s
