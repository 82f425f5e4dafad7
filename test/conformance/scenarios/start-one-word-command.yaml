# A command and its arguments are written as one word.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test}
  spec:
    containers:
    - name: app
      image: example/app:1
      command: ["pg_isready -U postgres"]
until: 60s
