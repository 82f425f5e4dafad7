# runAsNonRoot forbids runAsUser 0, whatever the image says. Another runAsUser makes up for an image that runs as root.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: zero}
  spec:
    securityContext: {runAsNonRoot: true}
    containers:
    - name: app
      image: example/app:1
      securityContext: {runAsUser: 0}
- apiVersion: v1
  kind: Pod
  metadata: {name: other}
  spec:
    securityContext: {runAsNonRoot: true}
    containers:
    - name: app
      image: example/app:1
      securityContext: {runAsUser: 1000}
behaviors:
- {match: {pod: zero}, imageUser: 1000}
- {match: {pod: other}, imageUser: root}
until: 20s
