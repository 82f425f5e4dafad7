# A second pod becomes Ready while the first is still waiting out minReadySeconds.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    replicas: 1
    minReadySeconds: 15
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        containers:
        - {name: app, image: 'example/app:1'}
steps:
- {at: 6s, patch: deployment/web, with: {spec: {replicas: 2}}}
until: 42s
