# Optional objects and keys may be missing. A key that is not optional may not, and the first fault is the one reported.
kubernetesVersion: 1.34.3
assumeObjectsExist: false
manifests:
- {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: a}}
- apiVersion: v1
  kind: Pod
  metadata: {name: optional}
  spec:
    containers:
    - name: app
      image: example/app:1
      envFrom:
      - configMapRef: {name: absent, optional: true}
      - secretRef: {name: absent, optional: true}
      env:
      - name: VALUE
        valueFrom:
          configMapKeyRef: {name: settings, key: colour, optional: true}
      - name: OTHER
        valueFrom:
          secretKeyRef: {name: absent, key: token, optional: true}
- apiVersion: v1
  kind: Pod
  metadata: {name: required}
  spec:
    containers:
    - name: app
      image: example/app:1
      env:
      - name: VALUE
        valueFrom:
          configMapKeyRef: {name: settings, key: colour}
- apiVersion: v1
  kind: Pod
  metadata: {name: two-faults}
  spec:
    containers:
    - name: app
      image: example/app:1
      env:
      - name: VALUE
        valueFrom:
          configMapKeyRef: {name: settings, key: colour}
      envFrom:
      - secretRef: {name: creds}
until: 25s
