# The first preemptor takes the pod with no budget, though it has the higher priority. The second breaks the budget.
kubernetesVersion: 1.34.3
nodes:
  - { name: node-1, allocatable: { cpu: "1" } }
  - { name: node-2, allocatable: { cpu: "1" } }
manifests:
  - apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
    metadata: { name: mid }
    value: 10
  - apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
    metadata: { name: high }
    value: 1000
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: { name: guarded }
    spec: { minAvailable: 1, selector: { matchLabels: { app: guarded } } }
behaviors: [ { onSigterm: { exitAfter: 8s } } ]
steps:
  - at: 1s
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: { name: guarded, labels: { app: guarded } }
        spec:
          nodeSelector: { kubernetes.io/hostname: node-1 }
          containers:
            - name: app
              image: example/app:1
              resources: { requests: { cpu: 800m } }
      - apiVersion: v1
        kind: Pod
        metadata: { name: open, labels: { app: open } }
        spec:
          nodeSelector: { kubernetes.io/hostname: node-2 }
          priorityClassName: mid
          containers:
            - name: app
              image: example/app:1
              resources: { requests: { cpu: 800m } }
  - at: 6s
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: { name: first, labels: { app: first } }
        spec:
          priorityClassName: high
          containers:
            - name: app
              image: example/app:1
              resources: { requests: { cpu: 800m } }
  - at: 20s
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: { name: second, labels: { app: second } }
        spec:
          priorityClassName: high
          containers:
            - name: app
              image: example/app:1
              resources: { requests: { cpu: 800m } }
until: 36s
