# A StatefulSet's pod is deleted, exits with 0 and is replaced.
kubernetesVersion: 1.29.4
manifests:
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db}
  spec:
    serviceName: db
    selector: {matchLabels: {app: db}}
    template:
      metadata: {labels: {app: db}}
      spec:
        containers:
        - {name: app, image: 'example/app:1'}
behaviors:
- {onSigterm: {exitAfter: 4s, code: 0}}
steps:
- {at: 10s, delete: pod/db-0}
until: 30s
