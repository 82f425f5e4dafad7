# A failing probe uses up the pod's 25 Events. Whether Killing still shows depends on whether the limit is per type.
kubernetesVersion: 1.31.4
behaviors:
  - { probes: { readiness: { failing: [{}] } }, onSigterm: { exitAfter: 2s } }
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: test, labels: { app: test } }
    spec:
      containers:
        - name: app
          image: example/app:1
          readinessProbe: { httpGet: { path: /healthz, port: 8080 }, periodSeconds: 1 }
steps:
  - { at: 30s, delete: pod/test }
until: 38s
