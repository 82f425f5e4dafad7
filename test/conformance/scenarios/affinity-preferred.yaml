# Preferred terms and a PreferNoSchedule taint choose among nodes that all fit, and keep no pod waiting.
kubernetesVersion: 1.34.3
nodes:
  - { name: node-1, labels: { topology.kubernetes.io/zone: a } }
  - { name: node-2, labels: { topology.kubernetes.io/zone: b } }
  - name: node-3
    labels: { topology.kubernetes.io/zone: c }
    taints: [ { key: spot, effect: PreferNoSchedule } ]
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: cache, labels: { app: cache } }
    spec:
      nodeSelector: { kubernetes.io/hostname: node-2 }
      containers: [ { name: app, image: example/app:1 } ]
steps:
  - at: 3s
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: { name: near, labels: { app: near } }
        spec:
          affinity:
            podAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
                - weight: 100
                  podAffinityTerm:
                    labelSelector: { matchLabels: { app: cache } }
                    topologyKey: kubernetes.io/hostname
          containers: [ { name: app, image: example/app:1 } ]
      - apiVersion: v1
        kind: Pod
        metadata: { name: far, labels: { app: far } }
        spec:
          affinity:
            podAntiAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
                - weight: 100
                  podAffinityTerm:
                    labelSelector: { matchLabels: { app: cache } }
                    topologyKey: kubernetes.io/hostname
          containers: [ { name: app, image: example/app:1 } ]
      - apiVersion: v1
        kind: Pod
        metadata: { name: zonal, labels: { app: zonal } }
        spec:
          affinity:
            nodeAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
                - weight: 50
                  preference:
                    matchExpressions:
                      - key: topology.kubernetes.io/zone
                        operator: In
                        values: [ b ]
          containers: [ { name: app, image: example/app:1 } ]
  - at: 6s
    apply:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: { name: web }
        spec:
          replicas: 6
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec:
              tolerations: [ { key: spot, operator: Exists } ]
              topologySpreadConstraints:
                - maxSkew: 1
                  topologyKey: topology.kubernetes.io/zone
                  whenUnsatisfiable: ScheduleAnyway
                  labelSelector: { matchLabels: { app: web } }
              containers: [ { name: app, image: example/app:1 } ]
      - apiVersion: apps/v1
        kind: Deployment
        metadata: { name: plain }
        spec:
          replicas: 4
          selector: { matchLabels: { app: plain } }
          template:
            metadata: { labels: { app: plain } }
            spec: { containers: [ { name: app, image: example/app:1 } ] }
until: 16s
