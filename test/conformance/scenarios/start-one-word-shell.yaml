# A shell and its -c are written as one word, in a pod that never restarts.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test}
  spec:
    restartPolicy: Never
    containers:
    - name: app
      image: example/app:1
      command: ["/bin/sh -c", server]
until: 15s
