# The runtime cannot make a sandbox in 512Ki, and can in 8Mi. The pod that cannot start is deleted.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: too-small}
  spec:
    containers:
    - name: app
      image: example/app:1
      resources:
        limits: {memory: 512Ki}
- apiVersion: v1
  kind: Pod
  metadata: {name: enough}
  spec:
    containers:
    - name: app
      image: example/app:1
      resources:
        limits: {memory: 8Mi}
steps:
- {at: 30s, delete: pod/too-small}
until: 40s
