# An init container's ConfigMap does not exist until 20 s.
kubernetesVersion: 1.34.3
assumeObjectsExist: false
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test}
  spec:
    initContainers:
    - name: init
      image: example/init:1
      envFrom:
      - configMapRef: {name: settings}
    containers:
    - name: app
      image: example/app:1
steps:
- at: 20s
  apply:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: a}}
until: 50s
