# The only Ready node is left out of its zone's health, so all nodes count as lost, and no pod is evicted.
kubernetesVersion: 1.34.3
nodes:
  - { name: node-1 }
  - { name: node-2, labels: { node.kubernetes.io/exclude-disruption: "" } }
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: test }
    spec:
      nodeSelector: { kubernetes.io/hostname: node-1 }
      tolerations:
        - { key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 1 }
      containers: [{ name: app, image: "example/app:1" }]
steps:
  - { at: 5s, powerOff: node-1 }
until: 80s
