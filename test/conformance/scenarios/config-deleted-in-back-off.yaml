# A ConfigMap goes while its container is in a crash back-off, and comes back later.
kubernetesVersion: 1.34.3
manifests:
- {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: a}}
- apiVersion: v1
  kind: Pod
  metadata: {name: test}
  spec:
    containers:
    - name: app
      image: example/app:1
      envFrom:
      - configMapRef: {name: settings}
behaviors:
- exit: {after: 2s, code: 1}
steps:
- {at: 10s, delete: configmap/settings}
- at: 66s
  apply:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: a}}
until: 115s
