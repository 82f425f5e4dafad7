# Image names that cannot be parsed.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: empty-tag}
  spec:
    containers:
    - name: app
      image: 'web:'
- apiVersion: v1
  kind: Pod
  metadata: {name: variable}
  spec:
    containers:
    - name: app
      image: 'web:${TAG}'
- apiVersion: v1
  kind: Pod
  metadata: {name: capital}
  spec:
    containers:
    - name: app
      image: org/Web:1
- apiVersion: v1
  kind: Pod
  metadata: {name: init}
  spec:
    initContainers:
    - name: init
      image: 'web:'
    containers:
    - name: app
      image: example/app:1
until: 35s
