# A rollout deletes the old pod on a node that has since got a NoSchedule taint, and makes no new one there.
kubernetesVersion: 1.34.3
nodes: [{ name: node-1 }, { name: node-2 }, { name: node-3 }]
manifests:
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata: { name: agent }
    spec:
      selector: { matchLabels: { app: agent } }
      template:
        metadata: { labels: { app: agent } }
        spec:
          containers:
            - { name: app, image: "example/app:1" }
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata: { name: surging }
    spec:
      updateStrategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }
      selector: { matchLabels: { app: surging } }
      template:
        metadata: { labels: { app: surging } }
        spec:
          containers:
            - { name: app, image: "example/app:1" }
behaviors:
  - { onSigterm: { exitAfter: 2500ms } }
steps:
  - { at: 8s, patch: node/node-2, with: { spec: { taints: [{ key: reserved, effect: NoSchedule }] } } }
  - { at: 14s, rolloutRestart: daemonset/agent }
  - { at: 14s, rolloutRestart: daemonset/surging }
until: 34s
