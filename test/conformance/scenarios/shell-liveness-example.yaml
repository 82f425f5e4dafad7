# The liveness example of Kubernetes' documentation: a file is there for 30 s, and the probe reads it.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test}
  spec:
    containers:
    - name: app
      image: registry.k8s.io/busybox:1.27.2
      args: [/bin/sh, -c, touch /tmp/healthy; sleep 30; rm -f /tmp/healthy; sleep 600]
      livenessProbe:
        exec:
          command: [cat, /tmp/healthy]
        initialDelaySeconds: 5
        periodSeconds: 5
until: 125s
