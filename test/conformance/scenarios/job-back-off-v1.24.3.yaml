# A Job's pods fail one after another.
kubernetesVersion: 1.24.3
manifests:
- apiVersion: batch/v1
  kind: Job
  metadata: {name: batch}
  spec:
    backoffLimit: 6
    template:
      metadata: {labels: {app: batch}}
      spec:
        restartPolicy: Never
        containers:
        - {name: app, image: 'example/app:1'}
behaviors:
- {exit: {after: 4s, code: 1}}
until: 70s
