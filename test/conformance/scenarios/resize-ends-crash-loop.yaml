# A larger limit ends a crash loop if the container is running, or if another has no limit and so the pod has none.
kubernetesVersion: 1.34.3
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: running, labels: { app: running } }
    spec:
      containers:
        - name: app
          image: example/app:1
          resources: { requests: { memory: 48Mi }, limits: { memory: 48Mi } }
  - apiVersion: v1
    kind: Pod
    metadata: { name: unbounded, labels: { app: unbounded } }
    spec:
      containers:
        - name: app
          image: example/app:1
          resources: { requests: { memory: 48Mi }, limits: { memory: 48Mi } }
        - { name: worker, image: example/worker:1 }
behaviors:
  - match: { container: app }
    memory: [ { at: 1s, uses: 10Mi }, { at: 2s, uses: 80Mi } ]
  - match: { pod: running }
    memory: [ { at: 8s, uses: 10Mi }, { at: 9s, uses: 80Mi } ]
steps:
  - at: 8s
    resize: pod/unbounded
    with:
      spec:
        containers:
          - name: app
            resources: { requests: { memory: 128Mi }, limits: { memory: 128Mi } }
  - at: 14s
    resize: pod/running
    with:
      spec:
        containers:
          - name: app
            resources: { requests: { memory: 128Mi }, limits: { memory: 128Mi } }
until: 35s
