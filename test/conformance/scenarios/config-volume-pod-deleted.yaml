# A pod is deleted while it waits for a volume.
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
- {at: 12s, delete: pod/test}
until: 60s
