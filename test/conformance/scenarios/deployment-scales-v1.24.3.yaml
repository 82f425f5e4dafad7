# A Deployment is scaled up and down.
kubernetesVersion: 1.24.3
manifests:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    replicas: 1
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec:
        containers:
        - {name: app, image: 'example/app:1'}
behaviors:
- {onSigterm: {exitAfter: 1s, code: 0}}
steps:
- {at: 8s, patch: deployment/web, with: {spec: {replicas: 3}}}
- {at: 18s, patch: deployment/web, with: {spec: {replicas: 2}}}
until: 30s
