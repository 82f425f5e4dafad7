# A budget in percent refuses an eviction after a scale-down, until it is lowered.
kubernetesVersion: 1.34.3
manifests:
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: db}
    spec:
      selector: {matchLabels: {app: db}}
      template:
        metadata: {labels: {app: db}}
        spec:
          terminationGracePeriodSeconds: 5
          containers:
            - name: app
              image: example/app:1
              readinessProbe: {httpGet: {port: 8080}, periodSeconds: 2}
      replicas: 2
      podManagementPolicy: Parallel
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {name: db}
    spec: {selector: {matchLabels: {app: db}}, minAvailable: 50%}
behaviors: [{onSigterm: {exitAfter: 3500ms, code: 0}}]
steps:
  - {at: 7s, patch: statefulset/db, with: {spec: {replicas: 1}}}
  - {at: 15s, evict: pod/db-0}
  - {at: 18s, patch: poddisruptionbudget/db, with: {spec: {minAvailable: 0}}}
  - {at: 21s, evict: pod/db-0}
until: 32s
