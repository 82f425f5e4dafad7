# Three replicas roll from the highest ordinal down, and a partition spares the first.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db}
  spec:
    serviceName: db
    replicas: 3
    updateStrategy:
      rollingUpdate: {partition: 1}
    selector:
      matchLabels: {app: db}
    template:
      metadata:
        labels: {app: db}
      spec:
        containers:
        - name: app
          image: example/app:1
          readinessProbe:
            httpGet: {path: /healthz, port: 8080}
            periodSeconds: 2
behaviors:
- listensAfter: 5s
  onSigterm: {exitAfter: 4s, code: 0}
steps:
- {at: 28s, rolloutRestart: statefulset/db}
until: 68s
