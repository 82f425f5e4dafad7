# A critical pod that names a full node makes the kubelet stop a Burstable pod, and not the Guaranteed one.
kubernetesVersion: 1.34.3
nodes: [ { name: node-1, allocatable: { cpu: "1" } } ]
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: burstable, labels: { app: burstable } }
    spec:
      terminationGracePeriodSeconds: 6
      containers:
        - name: app
          image: example/app:1
          resources: { requests: { cpu: 400m } }
  - apiVersion: v1
    kind: Pod
    metadata: { name: guaranteed, labels: { app: guaranteed } }
    spec:
      containers:
        - name: app
          image: example/app:1
          resources: { limits: { cpu: 400m, memory: 64Mi } }
behaviors: [ { onSigterm: ignore } ]
steps:
  - at: 6s
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: { name: critical, labels: { app: critical } }
        spec:
          nodeName: node-1
          priorityClassName: system-node-critical
          containers:
            - name: app
              image: example/app:1
              resources: { requests: { cpu: 500m } }
until: 25s
