# A Windows pod is scheduled to a Linux node, whose kubelet rejects it.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test}
  spec:
    os: {name: windows}
    containers:
    - name: app
      image: example/app:1
until: 15s
