# A ConfigMap and a Secret that envFrom names do not exist until 20 s.
kubernetesVersion: 1.34.3
assumeObjectsExist: false
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: config-map}
  spec:
    containers:
    - name: app
      image: example/app:1
      envFrom:
      - configMapRef: {name: settings}
- apiVersion: v1
  kind: Pod
  metadata: {name: secret}
  spec:
    containers:
    - name: app
      image: example/app:1
      envFrom:
      - secretRef: {name: creds}
steps:
- at: 20s
  apply:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: a}}
  - {apiVersion: v1, kind: Secret, metadata: {name: creds}, stringData: {password: b}}
until: 50s
