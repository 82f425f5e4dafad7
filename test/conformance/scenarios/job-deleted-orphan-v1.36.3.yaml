# A Job is deleted without its running pods.
kubernetesVersion: 1.36.3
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
      completions: 2
      parallelism: 2
behaviors: [{exit: {after: 9500ms}}]
steps: [{at: 5s, delete: job/batch, cascade: orphan}]
until: 18s
