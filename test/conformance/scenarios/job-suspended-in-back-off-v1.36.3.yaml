# A Job is suspended and resumed while it waits to replace a failed pod.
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
      backoffLimit: 2
behaviors: [{exit: {after: 1500ms, code: 1}}]
steps:
  - {at: 7s, patch: job/batch, with: {spec: {suspend: true}}}
  - {at: 10s, patch: job/batch, with: {spec: {suspend: false}}}
until: 28s
