# A Job passes its deadline, and its pod takes 12 s to stop.
kubernetesVersion: 1.30.3
manifests:
- apiVersion: batch/v1
  kind: Job
  metadata: {name: batch}
  spec:
    activeDeadlineSeconds: 12
    template:
      metadata: {labels: {app: batch}}
      spec:
        restartPolicy: Never
        containers:
        - {name: app, image: 'example/app:1'}
behaviors:
- {exit: {after: 1h}, onSigterm: {exitAfter: 12s, code: 143}}
until: 40s
