# A Deployment is created paused, scaled, and then resumed.
kubernetesVersion: 1.36.3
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
      paused: true
steps:
  - {at: 5s, patch: deployment/web, with: {spec: {replicas: 2}}}
  - {at: 10s, patch: deployment/web, with: {spec: {paused: false}}}
until: 20s
