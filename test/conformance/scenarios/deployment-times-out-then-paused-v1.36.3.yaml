# A rollout passes its deadline, and is paused, rolled back and resumed.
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
      progressDeadlineSeconds: 6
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
  - {at: 17s, patch: deployment/web, with: {spec: {paused: true}}}
  - at: 20s
    patch: deployment/web
    with:
      spec:
        template:
          spec:
            terminationGracePeriodSeconds: 5
            containers:
              - name: app
                image: example/app:1
                readinessProbe: {httpGet: {port: 8080}, periodSeconds: 2}
  - {at: 24s, patch: deployment/web, with: {spec: {paused: false}}}
until: 33s
