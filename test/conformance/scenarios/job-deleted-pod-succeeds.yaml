# A deleted pod is not counted as failed while the Job's status is refused. It exits 0 meanwhile, and completes its index.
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
behaviors: [ { exit: { after: 60s }, onSigterm: { exitAfter: 4500ms } } ]
steps:
  - at: 6s
    delete: pod
    labels: { batch.kubernetes.io/job-completion-index: "0" }
until: 28s
