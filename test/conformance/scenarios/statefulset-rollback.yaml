# A stuck rollout is taken back. A Parallel set replaces its broken pod, and an ordered one waits for it.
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
            - name: app
              image: example/app:1
              readinessProbe: { httpGet: { path: /check, port: 8080 }, periodSeconds: 1 }
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: { name: cache }
    spec:
      replicas: 2
      podManagementPolicy: Parallel
      serviceName: cache
      selector: { matchLabels: { app: cache } }
      template:
        metadata: { labels: { app: cache } }
        spec:
          containers:
            - name: app
              image: example/app:1
              readinessProbe: { httpGet: { path: /check, port: 8080 }, periodSeconds: 1 }
behaviors:
  - { onSigterm: { exitAfter: 2500ms } }
  - { match: { image: "*:2" }, listensAfter: 999s }
steps:
  - at: 12s
    patch: statefulset/db
    with:
      spec:
        template:
          spec:
            containers:
              - name: app
                image: example/app:2
                readinessProbe: { httpGet: { path: /check, port: 8080 }, periodSeconds: 1 }
  - at: 12s
    patch: statefulset/cache
    with:
      spec:
        template:
          spec:
            containers:
              - name: app
                image: example/app:2
                readinessProbe: { httpGet: { path: /check, port: 8080 }, periodSeconds: 1 }
  - at: 26s
    patch: statefulset/db
    with:
      spec:
        template:
          spec:
            containers:
              - name: app
                image: example/app:1
                readinessProbe: { httpGet: { path: /check, port: 8080 }, periodSeconds: 1 }
  - at: 26s
    patch: statefulset/cache
    with:
      spec:
        template:
          spec:
            containers:
              - name: app
                image: example/app:1
                readinessProbe: { httpGet: { path: /check, port: 8080 }, periodSeconds: 1 }
until: 42s
