# The second index to fail is one too many, and the pod that still runs is stopped.
kubernetesVersion: 1.34.3
manifests:
  - apiVersion: batch/v1
    kind: Job
    metadata: { name: batch }
    spec:
      completionMode: Indexed
      completions: 3
      parallelism: 3
      backoffLimitPerIndex: 0
      maxFailedIndexes: 1
      template:
        metadata: { labels: { app: batch } }
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 5
          containers: [ { name: app, image: example/app:1 } ]
behaviors:
  - { onSigterm: ignore, exit: { after: 60s } }
  - { match: { pod: batch-0-* }, exit: { after: 2500ms, code: 1 } }
  - { match: { pod: batch-1-* }, exit: { after: 9500ms, code: 1 } }
until: 28s
