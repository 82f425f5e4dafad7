# A pod that is evicted for the node's memory exits 0, and so ends Succeeded, with no reason.
kubernetesVersion: 1.34.3
controllersUptime: 30s
nodes: [ { name: node-1, allocatable: { memory: 300Mi } } ]
kubelet: { evictionHard: { memory.available: 200Mi } }
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: steady, labels: { app: steady } }
    spec:
      containers:
        - name: app
          image: example/app:1
          resources: { requests: { memory: 150Mi } }
  - apiVersion: v1
    kind: Pod
    metadata: { name: greedy, labels: { app: greedy } }
    spec:
      containers:
        - name: app
          image: example/app:1
          resources: { requests: { memory: 20Mi } }
behaviors:
  - { match: { pod: steady }, memory: 120Mi }
  - match: { pod: greedy }
    onSigterm: { exitAfter: 500ms }
    memory: [ { at: 12s, uses: 80Mi }, { at: 14s, uses: 260Mi } ]
until: 40s
