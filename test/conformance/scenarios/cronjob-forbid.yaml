# A Job outlasts its minute under concurrencyPolicy Forbid.
kubernetesVersion: 1.34.3
startTime: '2025-01-01T00:00:50Z'
manifests:
- apiVersion: batch/v1
  kind: CronJob
  metadata: {name: report}
  spec:
    schedule: '* * * * *'
    concurrencyPolicy: Forbid
    jobTemplate:
      spec:
        template:
          metadata:
            labels: {app: report}
          spec:
            restartPolicy: Never
            containers:
            - {name: app, image: 'example/app:1'}
behaviors:
- exit: {after: 75s, code: 0}
  onSigterm: {exitAfter: 6s, code: 143}
until: 110s
