# A suspended Job needs no completions.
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
      completions: 0
      suspend: true
behaviors: [{exit: {after: 2s}}]
until: 8s
