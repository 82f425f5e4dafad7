# Exec hooks whose commands are written as one word.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: post-start}
  spec:
    containers:
    - name: app
      image: example/app:1
      lifecycle:
        postStart:
          exec:
            command: ["pg_isready -U postgres"]
- apiVersion: v1
  kind: Pod
  metadata: {name: pre-stop}
  spec:
    containers:
    - name: app
      image: example/app:1
      lifecycle:
        preStop:
          exec:
            command: ["/bin/sh -c", sleep 5]
steps:
- {at: 10s, delete: pod/pre-stop}
until: 35s
