# A ConfigMap volume is missing for over five minutes: the back-off reaches its cap, and the wait times out twice.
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
- at: 310s
  apply:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: a}}
until: 390s
