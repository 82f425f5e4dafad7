# A pod that names its node is admitted beside one that was deleted by force and still runs, and not beside one that is
# only terminating.
kubernetesVersion: 1.34.3
nodes: [{ name: node-1, allocatable: { cpu: "1" } }]
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: first }
    spec: &spec
      nodeName: node-1
      terminationGracePeriodSeconds: 15
      containers:
        - { name: app, image: "example/app:1", resources: { requests: { cpu: 700m } } }
behaviors:
  - { onSigterm: ignore }
steps:
  - { at: 8s, delete: pod/first, gracePeriodSeconds: 0 }
  - at: 9s
    apply: [{ apiVersion: v1, kind: Pod, metadata: { name: second }, spec: *spec }]
  - { at: 28s, delete: pod/second }
  - at: 30s
    apply: [{ apiVersion: v1, kind: Pod, metadata: { name: third }, spec: *spec }]
until: 38s
