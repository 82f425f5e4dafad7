# One resize still waits after its neighbour has gone. Another is more than the node has, and is then taken back.
kubernetesVersion: 1.33.4
nodes: [ { name: node-1, allocatable: { cpu: "1" } } ]
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: waits, labels: { app: waits } }
    spec:
      containers:
        - name: app
          image: example/app:1
          resources: { requests: { cpu: 300m } }
  - apiVersion: v1
    kind: Pod
    metadata: { name: huge, labels: { app: huge } }
    spec:
      containers:
        - name: app
          image: example/app:1
          resources: { requests: { cpu: 100m } }
  - apiVersion: v1
    kind: Pod
    metadata: { name: neighbour, labels: { app: neighbour } }
    spec:
      containers:
        - name: app
          image: example/app:1
          resources: { requests: { cpu: 400m } }
behaviors: [ { onSigterm: { exitAfter: 3500ms } } ]
steps:
  - at: 5s
    resize: pod/waits
    with:
      spec: { containers: [ { name: app, resources: { requests: { cpu: 700m } } } ] }
  - at: 7s
    resize: pod/huge
    with:
      spec: { containers: [ { name: app, resources: { requests: { cpu: 1500m } } } ] }
  - { at: 12s, delete: pod/neighbour }
  - at: 24s
    resize: pod/huge
    with:
      spec: { containers: [ { name: app, resources: { requests: { cpu: 100m } } } ] }
until: 34s
