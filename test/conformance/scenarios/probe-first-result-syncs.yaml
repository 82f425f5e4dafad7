# A worker's initial result and its first real one each sync the pod, and each sync runs the readiness probe.
kubernetesVersion: 1.34.3
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: test, labels: { app: test } }
    spec:
      containers:
        - name: app
          image: example/app:1
          startupProbe: { exec: { command: [/bin/startup] } }
          readinessProbe: { exec: { command: [/bin/readiness] }, periodSeconds: 6, successThreshold: 2 }
        - name: neighbour
          image: example/app:1
          startupProbe: { exec: { command: [/bin/startup] }, periodSeconds: 7 }
          readinessProbe: { exec: { command: [/bin/readiness] }, successThreshold: 2 }
until: 25s
