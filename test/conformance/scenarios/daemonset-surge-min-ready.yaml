# A DaemonSet with maxSurge and minReadySeconds is updated.
kubernetesVersion: 1.34.3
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
      minReadySeconds: 4
      updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
steps:
  - at: 10s
    patch: daemonset/agent
    with:
      spec:
        template:
          spec:
            terminationGracePeriodSeconds: 5
            containers:
              - name: app
                image: example/app:2
                readinessProbe: {httpGet: {port: 8080}, periodSeconds: 2}
until: 28s
