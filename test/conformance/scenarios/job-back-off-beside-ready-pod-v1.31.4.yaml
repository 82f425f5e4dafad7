# A Job waits out a back-off beside a ready pod. The API takes its status, and so the failure is counted at once.
kubernetesVersion: 1.31.4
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
