# A pod states no requests under a quota on CPU.
kubernetesVersion: 1.24.3
manifests:
- {apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {hard: {requests.cpu: '1'}}}
steps:
- at: 6s
  apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: test, labels: {app: test}}
    spec:
      containers:
      - {name: app, image: 'example/app:1'}
until: 15s
