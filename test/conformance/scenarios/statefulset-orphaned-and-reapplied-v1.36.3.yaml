# A StatefulSet is deleted without its pods, and applied again with another image.
kubernetesVersion: 1.36.3
manifests:
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec:
          terminationGracePeriodSeconds: 5
          containers:
            - name: app
              image: example/app:1
              readinessProbe: {httpGet: {port: 8080}, periodSeconds: 2}
      replicas: 2
steps:
  - {at: 9s, delete: statefulset/db, cascade: orphan}
  - at: 13s
    apply:
      - apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: db}
        spec:
          selector: {matchLabels: {app: db}}
          template:
            metadata: {labels: {app: db}}
            spec:
              terminationGracePeriodSeconds: 5
              containers:
                - name: app
                  image: example/app:2
                  readinessProbe: {httpGet: {port: 8080}, periodSeconds: 2}
          replicas: 2
until: 30s
