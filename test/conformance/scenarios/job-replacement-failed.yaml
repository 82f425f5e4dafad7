# A Job's pod is deleted and takes 20 s to stop, under podReplacementPolicy Failed.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: batch/v1
  kind: Job
  metadata: {name: batch}
  spec:
    podReplacementPolicy: Failed
    template:
      metadata:
        labels: {app: batch}
      spec:
        restartPolicy: Never
        containers:
        - {name: app, image: 'example/app:1'}
behaviors:
- exit: {after: 35s, code: 0}
  onSigterm: {exitAfter: 20s, code: 143}
steps:
- {at: 8s, delete: pod, labels: {app: batch}}
until: 85s
