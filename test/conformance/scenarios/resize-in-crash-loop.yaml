# With a larger limit, a container in back-off starts at once. Its pod's cgroup keeps the old limit, and so it dies again.
kubernetesVersion: 1.34.3
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: test, labels: { app: test } }
    spec:
      containers:
        - name: app
          image: example/app:1
          resources: { requests: { memory: 48Mi }, limits: { memory: 48Mi } }
behaviors: [ { memory: [ { at: 1s, uses: 10Mi }, { at: 2s, uses: 80Mi } ] } ]
steps:
  - at: 29s
    resize: pod/test
    with:
      spec:
        containers:
          - name: app
            resources: { requests: { memory: 128Mi }, limits: { memory: 128Mi } }
until: 55s
