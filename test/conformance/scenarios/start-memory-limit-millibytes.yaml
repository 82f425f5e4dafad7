# A memory limit of 128m is a fraction of a byte.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test}
  spec:
    containers:
    - name: app
      image: example/app:1
      resources:
        limits: {memory: 128m}
until: 45s
