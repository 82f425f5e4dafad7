# Exit code 42 fails one Job at once and is ignored by another; a third exits with a code that no rule names.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: batch/v1
  kind: Job
  metadata: {name: fatal}
  spec:
    backoffLimit: 6
    podFailurePolicy:
      rules:
      - action: FailJob
        onExitCodes: {operator: In, values: [42]}
    template:
      metadata:
        labels: {app: fatal}
      spec:
        restartPolicy: Never
        containers:
        - {name: app, image: 'example/app:1'}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: ignored}
  spec:
    backoffLimit: 0
    podFailurePolicy:
      rules:
      - action: Ignore
        onExitCodes: {operator: In, values: [42]}
    template:
      metadata:
        labels: {app: ignored}
      spec:
        restartPolicy: Never
        containers:
        - {name: app, image: 'example/app:1'}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: counted}
  spec:
    backoffLimit: 1
    podFailurePolicy:
      rules:
      - action: FailJob
        onExitCodes: {operator: In, values: [42]}
    template:
      metadata:
        labels: {app: counted}
      spec:
        restartPolicy: Never
        containers:
        - {name: other, image: 'example/app:1'}
behaviors:
- exit: {after: 5s, code: 42}
- match: {container: other}
  exit: {after: 5s, code: 1}
until: 65s
