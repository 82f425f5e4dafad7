# A rolling update stalls with two ReplicaSets. It is then changed to Recreate and scaled, in one patch.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    replicas: 2
    strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        containers:
        - name: app
          image: example/app:1
          readinessProbe:
            httpGet: {path: /healthz, port: 8080}
            periodSeconds: 1
behaviors:
- {match: {image: 'example/app:2'}, listensAfter: 999s}
steps:
- at: 8s
  patch: deployment/web
  with: {spec: {template: {spec: {containers: [{name: app, image: 'example/app:2', readinessProbe: {httpGet: {path: /healthz, port: 8080}, periodSeconds: 1}}]}}}}
- at: 14s
  patch: deployment/web
  with: {spec: {replicas: 3, strategy: {type: Recreate, rollingUpdate: null}}}
until: 26s
