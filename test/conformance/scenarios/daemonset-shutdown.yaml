# A shutdown fails a DaemonSet's pod, and the node comes back.
kubernetesVersion: 1.34.3
kubelet: {shutdownGracePeriod: 45s, shutdownGracePeriodCriticalPods: 30s}
manifests:
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: agent}
  spec:
    selector:
      matchLabels: {app: agent}
    template:
      metadata:
        labels: {app: agent}
      spec:
        containers:
        - name: app
          image: example/app:1
          readinessProbe:
            httpGet: {path: /healthz, port: 8080}
            periodSeconds: 2
behaviors:
- onSigterm: {exitAfter: 4s, code: 143}
steps:
- {at: 12s, shutdown: node-1}
- {at: 30s, boot: node-1}
until: 65s
