# A ConfigMap and a Secret that env names do not exist until 20 s.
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
      env:
      - name: VALUE
        valueFrom:
          configMapKeyRef: {name: settings, key: mode}
- apiVersion: v1
  kind: Pod
  metadata: {name: secret}
  spec:
    containers:
    - name: app
      image: example/app:1
      env:
      - name: VALUE
        valueFrom:
          secretKeyRef: {name: creds, key: password}
steps:
- at: 20s
  apply:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: a}}
  - {apiVersion: v1, kind: Secret, metadata: {name: creds}, stringData: {password: b}}
until: 50s
