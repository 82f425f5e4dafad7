# backoffLimit is lowered below the restarts that a pod has had.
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
          restartPolicy: OnFailure
      backoffLimit: 6
behaviors: [{exit: {after: 1500ms, code: 1}}]
steps: [{at: 10s, patch: job/batch, with: {spec: {backoffLimit: 1}}}]
until: 18s
