# An Indexed Job loses its last index while it runs.
kubernetesVersion: 1.34.3
manifests:
  - apiVersion: batch/v1
    kind: Job
    metadata: {name: batch}
    spec:
      template:
        metadata: {labels: {app: batch}}
        spec:
          terminationGracePeriodSeconds: 5
          containers: [{name: app, image: example/app:1}]
          restartPolicy: Never
      completionMode: Indexed
      completions: 3
      parallelism: 3
behaviors: [{exit: {after: 12500ms}}]
steps: [{at: 5s, patch: job/batch, with: {spec: {completions: 2, parallelism: 2}}}]
until: 22s
