# Exec probes whose commands are written as one word.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: liveness}
  spec:
    containers:
    - name: app
      image: example/app:1
      livenessProbe:
        exec:
          command: ["pg_isready -U postgres"]
        periodSeconds: 5
- apiVersion: v1
  kind: Pod
  metadata: {name: readiness}
  spec:
    containers:
    - name: app
      image: example/app:1
      readinessProbe:
        exec:
          command: ["/bin/sh -c", server]
        periodSeconds: 5
- apiVersion: v1
  kind: Pod
  metadata: {name: startup}
  spec:
    containers:
    - name: app
      image: example/app:1
      startupProbe:
        exec:
          command: ["pg_isready -U postgres"]
        periodSeconds: 5
until: 30s
