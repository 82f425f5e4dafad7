# Two containers share their pod's memory limit, and the kernel kills the larger.
kubernetesVersion: 1.34.3
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: test, labels: { app: test } }
    spec:
      resources: { limits: { memory: 128Mi } }
      containers:
        - { name: app, image: example/app:1 }
        - { name: worker, image: example/worker:1 }
behaviors:
  - { match: { container: worker }, memory: 30Mi }
  - match: { container: app }
    runs: [ { memory: [ { at: 8s, uses: 40Mi }, { at: 10s, uses: 120Mi } ] } ]
until: 25s
