# An exec readiness probe outlasts its timeout.
kubernetesVersion: 1.23.6
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test, labels: {app: test}}
  spec:
    containers:
    - name: app
      image: 'example/app:1'
      readinessProbe: {exec: {command: [/bin/check]}, periodSeconds: 5}
behaviors:
- {probes: {readiness: {takes: 3s}}}
until: 25s
