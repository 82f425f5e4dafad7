# A running Job is given a deadline that has already passed.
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
      activeDeadlineSeconds: 100
behaviors: [{exit: {after: 1h}}, {onSigterm: {exitAfter: 3500ms, code: 0}}]
steps: [{at: 7s, patch: job/batch, with: {spec: {activeDeadlineSeconds: 3}}}]
until: 18s
