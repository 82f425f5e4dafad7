# The Job controller leaves alone a Job that names another manager.
kubernetesVersion: 1.34.3
manifests:
  - apiVersion: batch/v1
    kind: Job
    metadata: { name: batch }
    spec:
      completionMode: Indexed
      completions: 3
      parallelism: 3
      managedBy: example.com/queue
      template:
        metadata: { labels: { app: batch } }
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 5
          containers: [ { name: app, image: example/app:1 } ]
behaviors: [ { exit: { after: 2500ms } } ]
until: 12s
