# A disk keeps its pod in its zone, so the pod waits for as long as that zone's node is cordoned.
kubernetesVersion: 1.31.4
nodes:
  - { name: node-1, labels: { topology.kubernetes.io/zone: a } }
  - { name: node-2, labels: { topology.kubernetes.io/zone: b } }
manifests:
  - apiVersion: v1
    kind: PersistentVolume
    metadata: { name: disk-a }
    spec:
      capacity: { storage: 1Gi }
      accessModes: [ ReadWriteOnce ]
      storageClassName: disk
      csi: { driver: disk.example.com, volumeHandle: disk-a }
      nodeAffinity:
        required:
          nodeSelectorTerms:
            - matchExpressions:
                - key: topology.kubernetes.io/zone
                  operator: In
                  values: [ b ]
steps:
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
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec:
              volumes: [ { name: data, persistentVolumeClaim: { claimName: data } } ]
              containers:
                - name: app
                  image: example/app:1
                  volumeMounts: [ { name: data, mountPath: /data } ]
  - { at: 12s, drain: node-2 }
  - { at: 24s, patch: node/node-2, with: { spec: { unschedulable: false } } }
until: 36s
