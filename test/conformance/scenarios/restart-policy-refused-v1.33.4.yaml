# A regular container with a restartPolicy of its own.
kubernetesVersion: 1.33.4
steps:
- at: 1s
  apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: test, labels: {app: test}}
    spec:
      containers:
      - {name: app, image: 'example/app:1', restartPolicy: Never}
until: 8s
