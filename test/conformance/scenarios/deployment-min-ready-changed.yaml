# minReadySeconds is lowered and raised again while the pod is Ready.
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
      minReadySeconds: 60
steps:
  - {at: 9s, patch: deployment/web, with: {spec: {minReadySeconds: 2}}}
  - {at: 15s, patch: deployment/web, with: {spec: {minReadySeconds: 22}}}
until: 32s
