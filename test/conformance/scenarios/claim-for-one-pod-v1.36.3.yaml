# Two pods want one ReadWriteOncePod claim.
kubernetesVersion: 1.36.3
manifests:
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: disk-a}
    spec:
      capacity: {storage: 1Gi}
      accessModes: [ReadWriteOncePod]
      storageClassName: disk
      hostPath: {path: /disk-a}
behaviors: [{onSigterm: {exitAfter: 2500ms, code: 1}}]
steps:
  - at: 2s
    apply:
      - apiVersion: v1
        kind: PersistentVolumeClaim
        metadata: {name: data}
        spec:
          accessModes: [ReadWriteOncePod]
          storageClassName: disk
          resources: {requests: {storage: 1Gi}}
  - at: 4s
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: first, labels: {app: first}}
        spec:
          terminationGracePeriodSeconds: 5
          volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
          containers:
            - name: app
              image: example/app:1
              volumeMounts: [{name: data, mountPath: /data}]
  - at: 10s
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: {name: second, labels: {app: second}}
        spec:
          terminationGracePeriodSeconds: 5
          volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
          containers:
            - name: app
              image: example/app:1
              volumeMounts: [{name: data, mountPath: /data}]
  - {at: 15s, delete: pod/first}
until: 40s
