# A Job that has finished is given a TTL.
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
behaviors: [{exit: {after: 1500ms}}]
steps: [{at: 10s, patch: job/batch, with: {spec: {ttlSecondsAfterFinished: 9}}}]
until: 22s
