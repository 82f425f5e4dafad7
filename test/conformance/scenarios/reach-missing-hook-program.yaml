# Exec hooks need a program that the image lacks.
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
            command: [curl, localhost]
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
            command: [sleep, '10']
behaviors:
- missingPrograms: [curl, sleep]
  onSigterm: {exitAfter: 2s}
steps:
- {at: 10s, delete: pod/pre-stop}
until: 35s
