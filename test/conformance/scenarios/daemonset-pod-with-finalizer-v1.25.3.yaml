# A DaemonSet's pod is deleted and ends, and a finalizer keeps it.
kubernetesVersion: 1.25.3
manifests:
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: agent}
  spec:
    selector: {matchLabels: {app: agent}}
    template:
      metadata: {labels: {app: agent}, finalizers: [example.com/keep]}
      spec:
        containers:
        - {name: app, image: 'example/app:1'}
behaviors:
- {onSigterm: {exitAfter: 3s, code: 0}}
steps:
- {at: 10s, delete: pod, labels: {app: agent}}
until: 30s
