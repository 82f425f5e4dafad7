# The room on a nominated node is kept from a lower pod, and lost to a higher one.
kubernetesVersion: 1.34.3
nodes:
  - { name: node-1, allocatable: { cpu: "1" } }
  - { name: node-2, allocatable: { cpu: "1" } }
manifests:
  - apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
    metadata: { name: high }
    value: 1000
  - apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
    metadata: { name: top }
    value: 2000
behaviors: [ { match: { pod: slow }, onSigterm: { exitAfter: 16s } } ]
steps:
  - at: 1s
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: { name: quick, labels: { app: quick } }
        spec:
          nodeSelector: { kubernetes.io/hostname: node-1 }
          containers:
            - name: app
              image: example/app:1
              resources: { requests: { cpu: 500m } }
      - apiVersion: v1
        kind: Pod
        metadata: { name: slow, labels: { app: slow } }
        spec:
          nodeSelector: { kubernetes.io/hostname: node-1 }
          containers:
            - name: app
              image: example/app:1
              resources: { requests: { cpu: 400m } }
      - apiVersion: v1
        kind: Pod
        metadata: { name: fixed, labels: { app: fixed } }
        spec:
          nodeSelector: { kubernetes.io/hostname: node-2 }
          priorityClassName: top
          containers:
            - name: app
              image: example/app:1
              resources: { requests: { cpu: 900m } }
  - at: 5s
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: { name: high, labels: { app: high } }
        spec:
          priorityClassName: high
          containers:
            - name: app
              image: example/app:1
              resources: { requests: { cpu: 900m } }
  - at: 9s
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: { name: small, labels: { app: small } }
        spec:
          containers:
            - name: app
              image: example/app:1
              resources: { requests: { cpu: 300m } }
  - at: 14s
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: { name: top, labels: { app: top } }
        spec:
          priorityClassName: top
          containers:
            - name: app
              image: example/app:1
              resources: { requests: { cpu: 400m } }
until: 36s
