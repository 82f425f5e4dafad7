# HTTP hooks ask on a port that the process does not have, or name one that the container does not declare.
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
          httpGet: {path: /hook/postStart, port: 8080}
- apiVersion: v1
  kind: Pod
  metadata: {name: pre-stop}
  spec:
    containers:
    - name: app
      image: example/app:1
      lifecycle:
        preStop:
          httpGet: {path: /hook/preStop, port: 8080}
- apiVersion: v1
  kind: Pod
  metadata: {name: unknown-name}
  spec:
    containers:
    - name: app
      image: example/app:1
      lifecycle:
        preStop:
          httpGet: {path: /hook/preStop, port: admin}
- apiVersion: v1
  kind: Pod
  metadata: {name: right-port}
  spec:
    containers:
    - name: app
      image: example/app:1
      lifecycle:
        preStop:
          httpGet: {path: /hook/preStop, port: 9001}
behaviors:
- ports: [9000, 9001]
  hooks: {preStop: {takes: 5s}}
steps:
- {at: 10s, delete: pod/pre-stop}
- {at: 10s, delete: pod/unknown-name}
- {at: 10s, delete: pod/right-port}
until: 35s
