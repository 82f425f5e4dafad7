# A volume that no container mounts is not waited for. One that only the app mounts holds up the init container too.
kubernetesVersion: 1.34.3
assumeObjectsExist: false
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: unused}
  spec:
    volumes:
    - name: conf
      configMap: {name: settings}
    containers:
    - name: app
      image: example/app:1
- apiVersion: v1
  kind: Pod
  metadata: {name: with-init}
  spec:
    initContainers:
    - name: init
      image: example/init:1
    volumes:
    - name: conf
      configMap: {name: settings}
    containers:
    - name: app
      image: example/app:1
      volumeMounts:
      - {name: conf, mountPath: /conf}
until: 20s
