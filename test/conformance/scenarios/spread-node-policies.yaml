# A tainted zone counts as empty unless taints are honoured. One outside the selector counts only if affinity is ignored.
kubernetesVersion: 1.34.3
nodes:
  - { name: node-1, labels: { topology.kubernetes.io/zone: a, pool: web } }
  - { name: node-2, labels: { topology.kubernetes.io/zone: b, pool: web } }
  - name: node-3
    labels: { topology.kubernetes.io/zone: c }
    taints: [ { key: dedicated, effect: NoSchedule } ]
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: plain }
    spec:
      replicas: 4
      selector: { matchLabels: { app: plain } }
      template:
        metadata: { labels: { app: plain } }
        spec:
          topologySpreadConstraints:
            - maxSkew: 1
              topologyKey: topology.kubernetes.io/zone
              whenUnsatisfiable: DoNotSchedule
              labelSelector: { matchLabels: { app: plain } }
          containers: [ { name: app, image: example/app:1 } ]
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: honours }
    spec:
      replicas: 4
      selector: { matchLabels: { app: honours } }
      template:
        metadata: { labels: { app: honours } }
        spec:
          topologySpreadConstraints:
            - maxSkew: 1
              topologyKey: topology.kubernetes.io/zone
              whenUnsatisfiable: DoNotSchedule
              labelSelector: { matchLabels: { app: honours } }
              nodeTaintsPolicy: Honor
          containers: [ { name: app, image: example/app:1 } ]
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: selects }
    spec:
      replicas: 4
      selector: { matchLabels: { app: selects } }
      template:
        metadata: { labels: { app: selects } }
        spec:
          nodeSelector: { pool: web }
          topologySpreadConstraints:
            - maxSkew: 1
              topologyKey: topology.kubernetes.io/zone
              whenUnsatisfiable: DoNotSchedule
              labelSelector: { matchLabels: { app: selects } }
          containers: [ { name: app, image: example/app:1 } ]
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: ignores }
    spec:
      replicas: 4
      selector: { matchLabels: { app: ignores } }
      template:
        metadata: { labels: { app: ignores } }
        spec:
          nodeSelector: { pool: web }
          topologySpreadConstraints:
            - maxSkew: 1
              topologyKey: topology.kubernetes.io/zone
              whenUnsatisfiable: DoNotSchedule
              labelSelector: { matchLabels: { app: ignores } }
              nodeAffinityPolicy: Ignore
          containers: [ { name: app, image: example/app:1 } ]
steps: [ { at: 12s, patch: node/node-3, with: { spec: { taints: [] } } } ]
until: 28s
