# A pod exits with the code that its Job's policy calls fatal.
kubernetesVersion: 1.29.4
behaviors:
- {exit: {after: 5s, code: 42}}
steps:
- at: 1s
  apply:
  - apiVersion: batch/v1
    kind: Job
    metadata: {name: batch}
    spec:
      backoffLimit: 6
      podFailurePolicy:
        rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]
      template:
        metadata: {labels: {app: batch}}
        spec:
          restartPolicy: Never
          containers:
          - {name: app, image: 'example/app:1'}
until: 30s
