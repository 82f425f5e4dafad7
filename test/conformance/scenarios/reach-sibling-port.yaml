# Containers share a network, so one's probe is answered by another's port.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test}
  spec:
    containers:
    - name: app
      image: example/app:1
      readinessProbe:
        tcpSocket: {port: 9100}
        periodSeconds: 2
    - name: worker
      image: example/worker:1
behaviors:
- {match: {container: app}, ports: [9000]}
- {match: {container: worker}, ports: [9100], listensAfter: 9s}
until: 25s
