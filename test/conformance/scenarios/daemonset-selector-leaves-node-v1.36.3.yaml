# A DaemonSet's nodeSelector stops matching the node, and is removed again.
kubernetesVersion: 1.36.3
manifests:
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata: {name: agent}
    spec:
      selector: {matchLabels: {app: agent}}
      template:
        metadata: {labels: {app: agent}}
        spec:
          terminationGracePeriodSeconds: 5
          containers:
            - name: app
              image: example/app:1
              readinessProbe: {httpGet: {port: 8080}, periodSeconds: 2}
behaviors: [{onSigterm: {exitAfter: 3500ms, code: 0}}]
steps:
  - at: 6s
    patch: daemonset/agent
    with: {spec: {template: {spec: {nodeSelector: {disk: ssd}}}}}
  - at: 15s
    patch: daemonset/agent
    with: {spec: {template: {spec: {nodeSelector: null}}}}
until: 24s
