# A container's command names a program that the image lacks, and so does an init container's.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test}
  spec:
    containers:
    - name: app
      image: example/app:1
      command: [/bin/bash, -c, server]
- apiVersion: v1
  kind: Pod
  metadata: {name: init}
  spec:
    initContainers:
    - name: init
      image: example/init:1
      command: [curl, db]
    containers:
    - name: app
      image: example/app:1
behaviors:
- missingPrograms: [bash, curl]
until: 60s
