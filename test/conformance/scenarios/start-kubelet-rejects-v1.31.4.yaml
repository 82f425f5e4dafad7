# Pods that skip the scheduler ask for a taken host port and for another node's label.
kubernetesVersion: 1.31.4
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: holder, labels: {app: holder}}
  spec:
    nodeName: node-1
    containers:
    - {name: app, image: 'example/app:1', ports: [{containerPort: 8080, hostPort: 18080}]}
steps:
- at: 8s
  apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: clash, labels: {app: clash}}
    spec:
      nodeName: node-1
      containers:
      - {name: app, image: 'example/app:1', ports: [{containerPort: 8080, hostPort: 18080}]}
  - apiVersion: v1
    kind: Pod
    metadata: {name: astray, labels: {app: astray}}
    spec:
      nodeName: node-1
      nodeSelector: {disk: ssd}
      containers:
      - {name: app, image: 'example/app:1'}
until: 25s
