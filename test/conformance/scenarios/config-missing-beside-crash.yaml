# One container lacks its ConfigMap while the other is in a crash back-off.
kubernetesVersion: 1.34.3
assumeObjectsExist: false
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test}
  spec:
    containers:
    - name: app
      image: example/app:1
      envFrom:
      - configMapRef: {name: settings}
    - name: worker
      image: example/worker:1
behaviors:
- match: {container: worker}
  exit: {after: 2s, code: 1}
steps:
- at: 55s
  apply:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: a}}
until: 90s
