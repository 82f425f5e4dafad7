# A restart loses a file in the container's own layer, and keeps one in an emptyDir.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: own-layer}
  spec:
    containers:
    - name: app
      image: example/app:1
      command: [sh, -c, test -f /tmp/ran && exec sleep 600; touch /tmp/ran; sleep 3; exit 1]
- apiVersion: v1
  kind: Pod
  metadata: {name: empty-dir}
  spec:
    volumes:
    - name: conf
      emptyDir: {}
    containers:
    - name: app
      image: example/app:1
      volumeMounts:
      - {name: conf, mountPath: /conf}
      command: [sh, -c, test -f /conf/ran && exec sleep 600; touch /conf/ran; sleep 3; exit 1]
until: 35s
