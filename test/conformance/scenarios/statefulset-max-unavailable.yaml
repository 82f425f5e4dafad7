# With maxUnavailable 2, a Parallel set keeps two pods in hand, and an ordered one works in batches of two.
kubernetesVersion: 1.34.3
kubelet: { featureGates: { MaxUnavailableStatefulSet: true } }
manifests:
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: { name: db }
    spec:
      replicas: 3
      updateStrategy: { rollingUpdate: { maxUnavailable: 2 } }
      serviceName: db
      selector: { matchLabels: { app: db } }
      template:
        metadata: { labels: { app: db } }
        spec:
          containers:
            - { name: app, image: "example/app:1" }
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: { name: cache }
    spec:
      replicas: 3
      podManagementPolicy: Parallel
      updateStrategy: { rollingUpdate: { maxUnavailable: 2 } }
      serviceName: cache
      selector: { matchLabels: { app: cache } }
      template:
        metadata: { labels: { app: cache } }
        spec:
          containers:
            - { name: app, image: "example/app:1" }
behaviors:
  - { onSigterm: { exitAfter: 2500ms } }
steps:
  - { at: 14s, rolloutRestart: statefulset/db }
  - { at: 14s, rolloutRestart: statefulset/cache }
until: 42s
