# A ConfigMap volume appears shortly before the wait for it times out, and is mounted after that.
kubernetesVersion: 1.34.3
assumeObjectsExist: false
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test}
  spec:
    volumes:
    - name: conf
      configMap: {name: settings}
    containers:
    - name: app
      image: example/app:1
      volumeMounts:
      - {name: conf, mountPath: /conf}
steps:
- at: 100s
  apply:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: a}}
until: 155s
