# While a Job waits out a back-off beside a ready pod, the API refuses its status, and so the failure is counted late.
kubernetesVersion: 1.34.3
manifests:
  - apiVersion: batch/v1
    kind: Job
    metadata: { name: batch }
    spec:
      completionMode: Indexed
      completions: 2
      parallelism: 2
      template:
        metadata: { labels: { app: batch } }
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 8
          containers: [ { name: app, image: example/app:1 } ]
behaviors:
  - { exit: { after: 60s } }
  - { match: { pod: batch-0-* }, exit: { after: 2500ms, code: 1 } }
until: 32s
