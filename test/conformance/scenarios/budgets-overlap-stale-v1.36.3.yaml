# Two budgets select db-0. Only one of them follows it, and its eviction is refused.
kubernetesVersion: 1.36.3
manifests:
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      replicas: 3
      podManagementPolicy: Parallel
      serviceName: db
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec:
          terminationGracePeriodSeconds: 5
          containers:
            - name: app
              image: example/app:1
              readinessProbe: {httpGet: {port: 8080}, periodSeconds: 2}
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: db}
    spec: {minAvailable: 1, selector: {matchLabels: {app: db}}}
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: team}
    spec:
      maxUnavailable: 1
      unhealthyPodEvictionPolicy: AlwaysAllow
      selector: {matchLabels: {statefulset.kubernetes.io/pod-name: db-0}}
behaviors:
  - {listensAfter: 2500ms, onSigterm: {exitAfter: 2500ms, code: 0}}
  - {match: {image: "*:bad"}, listensAfter: 1h, exit: {after: 2500ms, code: 1}}
steps:
  - {at: 8s, evict: pod/db-1}
  - {at: 10s, evict: pod/db-0}
  - {at: 19s, evict: pod/db-2}
until: 41s
