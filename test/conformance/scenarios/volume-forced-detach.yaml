# A disk stays on a lost node for six minutes after its pod is deleted by force.
kubernetesVersion: 1.34.3
controllersUptime: 30s
nodes:
  - { name: node-1 }
  - { name: node-2 }
  - { name: node-3, unschedulable: true }
manifests:
  - apiVersion: v1
    kind: PersistentVolume
    metadata: { name: disk-a }
    spec:
      capacity: { storage: 1Gi }
      accessModes: [ ReadWriteOnce ]
      storageClassName: disk
      csi: { driver: disk.example.com, volumeHandle: disk-a }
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
      - apiVersion: v1
        kind: Pod
        metadata: { name: old, labels: { app: old } }
        spec:
          nodeSelector: { kubernetes.io/hostname: node-1 }
          volumes: [ { name: data, persistentVolumeClaim: { claimName: data } } ]
          containers:
            - name: app
              image: example/app:1
              volumeMounts: [ { name: data, mountPath: /data } ]
  - { at: 14s, powerOff: node-1 }
  - { at: 80s, delete: pod/old, gracePeriodSeconds: 0 }
  - at: 82s
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: { name: new, labels: { app: new } }
        spec:
          volumes: [ { name: data, persistentVolumeClaim: { claimName: data } } ]
          containers:
            - name: app
              image: example/app:1
              volumeMounts: [ { name: data, mountPath: /data } ]
until: 455s
