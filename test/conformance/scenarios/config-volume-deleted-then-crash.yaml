# A volume's ConfigMap is deleted while the pod runs, and then the container crashes.
kubernetesVersion: 1.34.3
manifests:
- {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: a}}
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
behaviors:
- runs:
  - exit: {after: 15s, code: 1}
  - exit: {after: 25s, code: 1}
steps:
- {at: 6s, delete: configmap/settings}
until: 110s
