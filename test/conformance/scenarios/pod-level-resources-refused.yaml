# A pod's own resources must cover its containers', and can only be cpu, memory and huge pages.
kubernetesVersion: 1.34.3
steps:
  - at: 1s
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: { name: below-sum }
        spec:
          resources: { requests: { cpu: 30m } }
          containers:
            - { name: app, image: "example/app:1", resources: { requests: { cpu: 20m } } }
            - { name: proxy, image: "example/app:1", resources: { requests: { cpu: 20m } } }
  - at: 2s
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: { name: equal-sum }
        spec:
          resources: { requests: { cpu: 40m } }
          containers:
            - { name: app, image: "example/app:1", resources: { requests: { cpu: 20m } } }
            - { name: proxy, image: "example/app:1", resources: { requests: { cpu: 20m } } }
  - at: 3s
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: { name: low-limit }
        spec:
          resources: { limits: { memory: 64Mi } }
          containers:
            - { name: app, image: "example/app:1", resources: { requests: { memory: 16Mi }, limits: { memory: 128Mi } } }
            - { name: proxy, image: "example/app:1", resources: { requests: { memory: 16Mi }, limits: { memory: 128Mi } } }
  - at: 4s
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: { name: disk }
        spec:
          resources: { requests: { ephemeral-storage: 1Mi } }
          containers:
            - { name: app, image: "example/app:1", resources: {} }
            - { name: proxy, image: "example/app:1", resources: {} }
until: 12s
