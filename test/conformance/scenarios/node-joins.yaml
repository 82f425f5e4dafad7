# A node has just joined. Its kubelet is younger than the probe period, so first probes come at a random part of it.
kubernetesVersion: 1.34.3
nodes: []
steps:
- at: 1s
  apply:
  - {apiVersion: v1, kind: Node, metadata: {name: node-1}}
- at: 3s
  apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: test-1}
    spec:
      containers:
      - name: app
        image: example/app:1
        livenessProbe:
          exec:
            command: [/bin/check]
          periodSeconds: 30
  - apiVersion: v1
    kind: Pod
    metadata: {name: test-2}
    spec:
      containers:
      - name: app
        image: example/app:1
        livenessProbe:
          exec:
            command: [/bin/check]
          periodSeconds: 30
  - apiVersion: v1
    kind: Pod
    metadata: {name: test-3}
    spec:
      containers:
      - name: app
        image: example/app:1
        livenessProbe:
          exec:
            command: [/bin/check]
          periodSeconds: 30
until: 42s
