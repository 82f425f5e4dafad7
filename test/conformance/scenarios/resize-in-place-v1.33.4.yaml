# One container's memory is raised in place; another's policy restarts it.
kubernetesVersion: 1.33.4
manifests:
- apiVersion: v1
  kind: Pod
  metadata:
    name: test
    labels: {app: test}
  spec:
    containers:
    - name: app
      image: example/app:1
      resources:
        limits: {memory: 64Mi}
    - name: worker
      image: example/worker:1
      resizePolicy:
      - {resourceName: memory, restartPolicy: RestartContainer}
      resources:
        limits: {memory: 64Mi}
behaviors:
- onSigterm: {exitAfter: 4500ms}
steps:
- at: 8s
  resize: pod/test
  with:
    spec:
      containers:
      - name: app
        resources:
          limits: {memory: 128Mi}
          requests: {memory: 128Mi}
- at: 16s
  resize: pod/test
  with:
    spec:
      containers:
      - name: worker
        resources:
          limits: {memory: 96Mi}
          requests: {memory: 96Mi}
until: 35s
