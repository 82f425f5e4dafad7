# Secret and projected volumes whose objects or keys are missing. The Secret appears at 20 s.
kubernetesVersion: 1.34.3
assumeObjectsExist: false
manifests:
- {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: a}}
- apiVersion: v1
  kind: Pod
  metadata: {name: secret}
  spec:
    volumes:
    - name: conf
      secret: {secretName: creds}
    containers:
    - name: app
      image: example/app:1
      volumeMounts:
      - {name: conf, mountPath: /conf}
- apiVersion: v1
  kind: Pod
  metadata: {name: both-missing}
  spec:
    volumes:
    - name: conf
      projected:
        sources:
        - configMap: {name: absent}
        - secret: {name: creds}
    containers:
    - name: app
      image: example/app:1
      volumeMounts:
      - {name: conf, mountPath: /conf}
- apiVersion: v1
  kind: Pod
  metadata: {name: key-missing}
  spec:
    volumes:
    - name: conf
      projected:
        sources:
        - configMap:
            name: settings
            items: [{key: colour, path: colour}]
    containers:
    - name: app
      image: example/app:1
      volumeMounts:
      - {name: conf, mountPath: /conf}
steps:
- at: 20s
  apply:
  - {apiVersion: v1, kind: Secret, metadata: {name: creds}, stringData: {password: b}}
until: 45s
