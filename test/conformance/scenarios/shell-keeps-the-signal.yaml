# dash stays PID 1 and passes no signal on, unless the script says exec.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: plain}
  spec:
    terminationGracePeriodSeconds: 8
    containers:
    - name: app
      image: example/app:1
      command: [/bin/sh, -c, server]
- apiVersion: v1
  kind: Pod
  metadata: {name: with-exec}
  spec:
    terminationGracePeriodSeconds: 8
    containers:
    - name: app
      image: example/app:1
      command: [/bin/sh, -c, exec server]
- apiVersion: v1
  kind: Pod
  metadata: {name: entrypoint}
  spec:
    terminationGracePeriodSeconds: 8
    containers:
    - name: app
      image: example/app:1
behaviors:
- onSigterm: {exitAfter: 2s}
- match: {pod: entrypoint}
  entrypoint: [/bin/sh, -c, server; echo done]
steps:
- {at: 10s, delete: pod/plain}
- {at: 10s, delete: pod/with-exec}
- {at: 10s, delete: pod/entrypoint}
until: 25s
