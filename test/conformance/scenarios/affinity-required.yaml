# Pods wait for their cache and join it in its zone. The first of a group that seeks itself needs no peer.
kubernetesVersion: 1.34.3
nodes:
  - { name: node-1, labels: { topology.kubernetes.io/zone: a } }
  - { name: node-2, labels: { topology.kubernetes.io/zone: b } }
  - { name: node-3, labels: { topology.kubernetes.io/zone: b } }
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: web }
    spec:
      replicas: 2
      selector: { matchLabels: { app: web } }
      template:
        metadata: { labels: { app: web } }
        spec:
          affinity:
            podAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - labelSelector: { matchLabels: { app: cache } }
                  topologyKey: topology.kubernetes.io/zone
          containers: [ { name: app, image: example/app:1 } ]
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: flock }
    spec:
      replicas: 3
      selector: { matchLabels: { app: flock } }
      template:
        metadata: { labels: { app: flock } }
        spec:
          nodeSelector: { topology.kubernetes.io/zone: b }
          affinity:
            podAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - labelSelector: { matchLabels: { app: flock } }
                  topologyKey: kubernetes.io/hostname
          containers: [ { name: app, image: example/app:1 } ]
steps:
  - at: 6s
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: { name: cache, labels: { app: cache } }
        spec:
          nodeSelector: { kubernetes.io/hostname: node-2 }
          containers: [ { name: app, image: example/app:1 } ]
  - { at: 14s, delete: pod/cache }
  - { at: 18s, patch: deployment/web, with: { spec: { replicas: 3 } } }
until: 28s
