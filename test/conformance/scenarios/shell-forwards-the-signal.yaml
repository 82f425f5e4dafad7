# A trap calls a function that passes the signal on. A preStop hook's kill reaches an app that is PID 1.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: trap}
  spec:
    terminationGracePeriodSeconds: 8
    containers:
    - name: app
      image: example/app:1
      command:
      - /bin/sh
      - -c
      - |
        stop() { kill -TERM $child; wait $child; exit 0; }
        trap stop TERM
        server &
        child=$!
        wait $child
- apiVersion: v1
  kind: Pod
  metadata: {name: hook}
  spec:
    terminationGracePeriodSeconds: 8
    containers:
    - name: app
      image: example/app:1
      lifecycle:
        preStop:
          exec:
            command: [sh, -c, kill -QUIT 1; sleep 6]
behaviors:
- onSigterm: {exitAfter: 2s}
  onSignal: {SIGQUIT: {exitAfter: 3s}}
steps:
- {at: 10s, delete: pod/trap}
- {at: 10s, delete: pod/hook}
until: 25s
