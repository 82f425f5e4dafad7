# A postStart hook makes the file that the readiness probe tests, and the preStop hook removes it.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test}
  spec:
    containers:
    - name: app
      image: example/app:1
      lifecycle:
        postStart:
          exec:
            command: [sh, -c, sleep 4; touch /tmp/ready]
        preStop:
          exec:
            command: [sh, -c, rm /tmp/ready; sleep 12]
      readinessProbe:
        exec:
          command: [test, -f, /tmp/ready]
        periodSeconds: 3
        failureThreshold: 1
steps:
- {at: 16s, delete: pod/test}
until: 40s
