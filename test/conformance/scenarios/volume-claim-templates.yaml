# Each replica makes a claim. Scaling down deletes the claim of the replica that goes, and a restart keeps the other's.
kubernetesVersion: 1.34.3
assumeObjectsExist: false
manifests:
  - apiVersion: v1
    kind: PersistentVolume
    metadata: { name: disk-a }
    spec:
      capacity: { storage: 1Gi }
      accessModes: [ ReadWriteOnce ]
      storageClassName: disk
      hostPath: { path: /disk-a }
  - apiVersion: v1
    kind: PersistentVolume
    metadata: { name: disk-b }
    spec:
      capacity: { storage: 1Gi }
      accessModes: [ ReadWriteOnce ]
      storageClassName: disk
      hostPath: { path: /disk-b }
behaviors: [ { onSigterm: { exitAfter: 3500ms } } ]
steps:
  - at: 2s
    apply:
      - apiVersion: apps/v1
        kind: StatefulSet
        metadata: { name: db }
        spec:
          replicas: 2
          persistentVolumeClaimRetentionPolicy: { whenScaled: Delete }
          volumeClaimTemplates:
            - metadata: { name: data }
              spec:
                accessModes: [ ReadWriteOnce ]
                storageClassName: disk
                resources: { requests: { storage: 1Gi } }
          serviceName: db
          selector: { matchLabels: { app: db } }
          template:
            metadata: { labels: { app: db } }
            spec:
              containers:
                - name: app
                  image: example/app:1
                  volumeMounts: [ { name: data, mountPath: /data } ]
  - { at: 16s, patch: statefulset/db, with: { spec: { replicas: 1 } } }
  - { at: 26s, delete: pod/db-0 }
until: 40s
