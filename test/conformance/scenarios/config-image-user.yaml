# runAsNonRoot can check only a numeric user. With runAsUser, the image's named user does not matter.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: named}
  spec:
    securityContext: {runAsNonRoot: true}
    containers:
    - name: app
      image: example/app:1
- apiVersion: v1
  kind: Pod
  metadata: {name: numeric}
  spec:
    securityContext: {runAsNonRoot: true}
    containers:
    - name: app
      image: example/app:1
- apiVersion: v1
  kind: Pod
  metadata: {name: overridden}
  spec:
    securityContext: {runAsNonRoot: true}
    containers:
    - name: app
      image: example/app:1
      securityContext: {runAsUser: 1000}
behaviors:
- {imageUser: node}
- {match: {pod: numeric}, imageUser: 1000}
until: 20s
