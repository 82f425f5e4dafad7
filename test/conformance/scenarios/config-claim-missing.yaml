# A pod names a PersistentVolumeClaim that does not exist.
kubernetesVersion: 1.34.3
assumeObjectsExist: false
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test}
  spec:
    volumes:
    - name: conf
      persistentVolumeClaim: {claimName: data}
    containers:
    - name: app
      image: example/app:1
      volumeMounts:
      - {name: conf, mountPath: /conf}
until: 15s
