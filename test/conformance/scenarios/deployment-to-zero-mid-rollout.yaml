# A stalled rollout that keeps no history is scaled to zero and back.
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
      replicas: 2
      revisionHistoryLimit: 0
behaviors: [{match: {image: "*:bad"}, listensAfter: 1h}]
steps:
  - at: 6s
    patch: deployment/web
    with:
      spec:
        template:
          spec:
            terminationGracePeriodSeconds: 5
            containers:
              - name: app
                image: example/app:bad
                readinessProbe: {httpGet: {port: 8080}, periodSeconds: 2}
  - {at: 12s, patch: deployment/web, with: {spec: {replicas: 0}}}
  - {at: 18s, patch: deployment/web, with: {spec: {replicas: 1}}}
until: 27s
