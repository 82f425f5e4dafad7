# Both Jobs are suspended at 4 s and resumed at 22 s. By then the deadline of `late` has passed, and that of `early` has not.
kubernetesVersion: 1.36.3
manifests:
- apiVersion: batch/v1
  kind: Job
  metadata: {name: late}
  spec:
    activeDeadlineSeconds: 14
    template:
      metadata: {labels: {app: late}}
      spec:
        restartPolicy: Never
        containers:
        - {name: app, image: 'example/app:1'}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: early}
  spec:
    activeDeadlineSeconds: 27
    template:
      metadata: {labels: {app: early}}
      spec:
        restartPolicy: Never
        containers:
        - {name: app, image: 'example/app:1'}
behaviors:
- {exit: {after: 9s}}
steps:
- {at: 4s, patch: job/late, with: {spec: {suspend: true}}}
- {at: 4s, patch: job/early, with: {spec: {suspend: true}}}
- {at: 22s, patch: job/late, with: {spec: {suspend: false}}}
- {at: 22s, patch: job/early, with: {spec: {suspend: false}}}
until: 42s
