# A pod that has lost the label with its name gets it back, and one with another revision label is replaced.
kubernetesVersion: 1.34.3
manifests:
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: { name: db }
    spec:
      replicas: 2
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
  - { at: 10s, patch: pod/db-0, with: { metadata: { labels: { statefulset.kubernetes.io/pod-name: other } } } }
  - { at: 16s, patch: pod/db-1, with: { metadata: { labels: { controller-revision-hash: other } } } }
until: 28s
