# The start ordinal moves up, and then a rollout stops at a partition, which counts from that start.
kubernetesVersion: 1.34.3
manifests:
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: { name: db }
    spec:
      replicas: 2
      updateStrategy: { rollingUpdate: { partition: 1 } }
      serviceName: db
      selector: { matchLabels: { app: db } }
      template:
        metadata: { labels: { app: db } }
        spec:
          containers:
            - { name: app, image: "example/app:1" }
behaviors:
  - { onSigterm: { exitAfter: 2500ms } }
steps:
  - { at: 10s, patch: statefulset/db, with: { spec: { ordinals: { start: 1 } } } }
  - { at: 24s, rolloutRestart: statefulset/db }
  - { at: 36s, delete: pod/db-1 }
until: 48s
