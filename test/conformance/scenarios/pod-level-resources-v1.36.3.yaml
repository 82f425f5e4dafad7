# A pod states resources of its own, and its container states none.
kubernetesVersion: 1.36.3
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: {name: test, labels: {app: test}}
    spec:
      containers: [{name: app, image: example/app:1}]
      resources: {requests: {memory: 32Mi, cpu: 50m}, limits: {memory: 128Mi}}
steps: [{at: 8s, delete: pod/test}]
until: 13s
