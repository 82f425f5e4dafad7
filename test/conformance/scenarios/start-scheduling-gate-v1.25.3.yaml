# A pod has a scheduling gate.
kubernetesVersion: 1.25.3
steps:
- at: 1s
  apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: test, labels: {app: test}}
    spec:
      schedulingGates: [{name: example.com/wait}]
      containers:
      - {name: app, image: 'example/app:1'}
until: 20s
