# A Deployment is deleted without its ReplicaSet, and applied again with another image.
kubernetesVersion: 1.34.3
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          terminationGracePeriodSeconds: 5
          containers:
            - name: app
              image: example/app:1
              readinessProbe: {httpGet: {port: 8080}, periodSeconds: 2}
      replicas: 1
steps:
  - {at: 6s, delete: deployment/web, cascade: orphan}
  - at: 12s
    apply:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              terminationGracePeriodSeconds: 5
              containers:
                - name: app
                  image: example/app:2
                  readinessProbe: {httpGet: {port: 8080}, periodSeconds: 2}
          replicas: 1
until: 24s
