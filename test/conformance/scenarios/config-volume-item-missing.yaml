# A volume's items name a key that the ConfigMap or Secret lacks until 20 s.
kubernetesVersion: 1.34.3
manifests:
- {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: a}}
- {apiVersion: v1, kind: Secret, metadata: {name: creds}, stringData: {password: b}}
- apiVersion: v1
  kind: Pod
  metadata: {name: config-map}
  spec:
    volumes:
    - name: conf
      configMap:
        name: settings
        items: [{key: colour, path: colour}]
    containers:
    - name: app
      image: example/app:1
      volumeMounts:
      - {name: conf, mountPath: /conf}
- apiVersion: v1
  kind: Pod
  metadata: {name: secret}
  spec:
    volumes:
    - name: conf
      secret:
        secretName: creds
        items: [{key: token, path: token}]
    containers:
    - name: app
      image: example/app:1
      volumeMounts:
      - {name: conf, mountPath: /conf}
steps:
- at: 20s
  patch: configmap/settings
  with: {data: {colour: red}}
- at: 20s
  patch: secret/creds
  with: {stringData: {token: c}}
until: 50s
