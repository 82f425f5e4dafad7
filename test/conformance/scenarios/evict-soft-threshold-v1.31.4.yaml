# A soft threshold is met for its grace period. The victim gets the kubelet's most, though its own grace is shorter.
kubernetesVersion: 1.31.4
controllersUptime: 30s
nodes: [ { name: node-1, allocatable: { memory: 500Mi } } ]
kubelet:
  evictionHard: { memory.available: 100Mi }
  evictionSoft: { memory.available: 300Mi }
  evictionSoftGracePeriod: { memory.available: 15s }
  evictionMaxPodGracePeriod: 12
  evictionPressureTransitionPeriod: 5s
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
      terminationGracePeriodSeconds: 5
      containers:
        - name: app
          image: example/app:1
          resources: { requests: { memory: 20Mi } }
behaviors:
  - { onSigterm: ignore }
  - { match: { pod: steady }, memory: 100Mi }
  - match: { pod: greedy }
    memory: [ { at: 2s, uses: 80Mi }, { at: 4s, uses: 280Mi } ]
until: 60s
