# The kubelet does not lower a memory limit below what is in use, and tries again until the use has fallen.
kubernetesVersion: 1.34.3
nodes: [ { name: node-1, allocatable: { memory: 1Gi } } ]
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: test, labels: { app: test } }
    spec:
      containers:
        - name: app
          image: example/app:1
          resources: { requests: { memory: 192Mi }, limits: { memory: 192Mi } }
behaviors: [ { memory: [ { at: 30s, uses: 100Mi }, { at: 31s, uses: 10Mi } ] } ]
steps:
  - at: 22s
    resize: pod/test
    with:
      spec:
        containers:
          - name: app
            resources: { requests: { memory: 64Mi }, limits: { memory: 64Mi } }
until: 70s
