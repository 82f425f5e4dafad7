# A claim that one pod may hold blocks a rolling update, until the strategy is changed.
kubernetesVersion: 1.33.4
manifests:
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: disk-a}
  spec:
    capacity: {storage: 1Gi}
    accessModes: [ReadWriteOncePod]
    storageClassName: disk-a
    hostPath: {path: /run/disk-a, type: DirectoryOrCreate}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data}
  spec:
    accessModes: [ReadWriteOncePod]
    storageClassName: disk-a
    resources:
      requests: {storage: 1Gi}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    replicas: 1
    progressDeadlineSeconds: 25
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        volumes:
        - name: data
          persistentVolumeClaim: {claimName: data}
        containers:
        - name: app
          image: example/app:1
          volumeMounts:
          - {name: data, mountPath: /data}
behaviors:
- onSigterm: {exitAfter: 4500ms}
steps:
- {at: 22s, rolloutRestart: deployment/web}
- at: 54s
  patch: deployment/web
  with:
    spec:
      strategy: {type: Recreate, rollingUpdate: null}
until: 75s
