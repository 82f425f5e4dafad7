# One pod is updated under OnDelete, and then the strategy becomes RollingUpdate.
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
      updateStrategy: {type: OnDelete}
steps:
  - at: 9s
    patch: statefulset/db
    with:
      spec:
        template:
          spec:
            terminationGracePeriodSeconds: 5
            containers:
              - name: app
                image: example/app:2
                readinessProbe: {httpGet: {port: 8080}, periodSeconds: 2}
  - {at: 12s, delete: pod/db-0}
  - at: 20s
    patch: statefulset/db
    with: {spec: {updateStrategy: {type: RollingUpdate}}}
until: 32s
