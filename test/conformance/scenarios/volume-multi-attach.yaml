# A rolling update puts the new pod on another node, where it waits for the disk until the old pod is deleted.
kubernetesVersion: 1.34.3
nodes:
  - { name: node-1 }
  - { name: node-2 }
manifests:
  - apiVersion: v1
    kind: PersistentVolume
    metadata: { name: disk-a }
    spec:
      capacity: { storage: 1Gi }
      accessModes: [ ReadWriteOnce ]
      storageClassName: disk
      csi: { driver: disk.example.com, volumeHandle: disk-a }
behaviors: [ { onSigterm: { exitAfter: 5s } } ]
steps:
  - { at: 1s, patch: node/node-2, with: { spec: { unschedulable: true } } }
  - at: 2s
    apply:
      - apiVersion: v1
        kind: PersistentVolumeClaim
        metadata: { name: data }
        spec:
          accessModes: [ ReadWriteOnce ]
          storageClassName: disk
          resources: { requests: { storage: 1Gi } }
  - at: 4s
    apply:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: { name: web }
        spec:
          replicas: 1
          progressDeadlineSeconds: 15
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec:
              volumes: [ { name: data, persistentVolumeClaim: { claimName: data } } ]
              containers:
                - name: app
                  image: example/app:1
                  volumeMounts: [ { name: data, mountPath: /data } ]
  - { at: 10s, patch: node/node-2, with: { spec: { unschedulable: false } } }
  - { at: 10s, patch: node/node-1, with: { spec: { unschedulable: true } } }
  - { at: 12s, rolloutRestart: deployment/web }
  - at: 32s
    patch: deployment/web
    with: { spec: { strategy: { rollingUpdate: { maxUnavailable: 1 } } } }
until: 52s
