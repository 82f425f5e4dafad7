# With too few zones, each takes one pod. Only the rollout whose revisions are counted apart can go on.
kubernetesVersion: 1.34.3
nodes:
  - { name: node-1, labels: { topology.kubernetes.io/zone: a } }
  - { name: node-2, labels: { topology.kubernetes.io/zone: b } }
  - { name: node-3 }
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: apart }
    spec:
      replicas: 2
      selector: { matchLabels: { app: apart } }
      template:
        metadata: { labels: { app: apart } }
        spec:
          topologySpreadConstraints:
            - maxSkew: 1
              topologyKey: topology.kubernetes.io/zone
              whenUnsatisfiable: DoNotSchedule
              labelSelector: { matchLabels: { app: apart } }
              minDomains: 3
              matchLabelKeys: [ pod-template-hash ]
          containers: [ { name: app, image: example/app:1 } ]
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: together }
    spec:
      replicas: 2
      progressDeadlineSeconds: 12
      selector: { matchLabels: { app: together } }
      template:
        metadata: { labels: { app: together } }
        spec:
          topologySpreadConstraints:
            - maxSkew: 1
              topologyKey: topology.kubernetes.io/zone
              whenUnsatisfiable: DoNotSchedule
              labelSelector: { matchLabels: { app: together } }
              minDomains: 3
          containers: [ { name: app, image: example/app:1 } ]
behaviors: [ { onSigterm: { exitAfter: 3s } } ]
steps:
  - { at: 6s, rolloutRestart: deployment/apart }
  - { at: 6s, rolloutRestart: deployment/together }
until: 28s
