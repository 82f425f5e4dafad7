# A shell runs the probe, so a missing program is exit code 127 and the container is restarted.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test}
  spec:
    containers:
    - name: app
      image: example/app:1
      livenessProbe:
        exec:
          command: [sh, -c, curl -f localhost]
        periodSeconds: 5
behaviors:
- missingPrograms: [curl]
until: 40s
