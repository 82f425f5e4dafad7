# A missing ConfigMap does not fail a pod that never restarts. One pod is deleted while it waits.
kubernetesVersion: 1.34.3
assumeObjectsExist: false
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test}
  spec:
    restartPolicy: Never
    containers:
    - name: app
      image: example/app:1
      envFrom:
      - configMapRef: {name: settings}
- apiVersion: v1
  kind: Pod
  metadata: {name: deleted}
  spec:
    containers:
    - name: app
      image: example/app:1
      envFrom:
      - configMapRef: {name: settings}
steps:
- {at: 10s, delete: pod/deleted}
- at: 20s
  apply:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: a}}
until: 50s
