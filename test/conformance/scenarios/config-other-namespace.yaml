# A ConfigMap in another namespace is of no use. The pod's own appears at 20 s.
kubernetesVersion: 1.34.3
assumeObjectsExist: false
manifests:
- {apiVersion: v1, kind: Namespace, metadata: {name: team}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: a}}
- apiVersion: v1
  kind: Pod
  metadata: {name: test, namespace: team}
  spec:
    containers:
    - name: app
      image: example/app:1
      env:
      - name: VALUE
        valueFrom:
          configMapKeyRef: {name: settings, key: mode}
steps:
- at: 20s
  apply:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: team}, data: {mode: a}}
until: 50s
