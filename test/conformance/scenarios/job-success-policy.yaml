# The leader's success meets the policy. The Job is complete once the other pods have stopped.
kubernetesVersion: 1.34.3
manifests:
  - apiVersion: batch/v1
    kind: Job
    metadata: { name: batch }
    spec:
      completionMode: Indexed
      completions: 3
      parallelism: 3
      successPolicy: { rules: [ { succeededIndexes: "0" } ] }
      template:
        metadata: { labels: { app: batch } }
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 5
          containers: [ { name: app, image: example/app:1 } ]
behaviors:
  - { onSigterm: ignore, exit: { after: 60s } }
  - { match: { pod: batch-0-* }, exit: { after: 6500ms, code: 0 } }
until: 25s
