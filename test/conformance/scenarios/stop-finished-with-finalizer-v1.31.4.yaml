# A pod that has ended is deleted, and a finalizer keeps it.
kubernetesVersion: 1.31.4
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test, labels: {app: test}, finalizers: [example.com/keep]}
  spec:
    restartPolicy: Never
    containers:
    - {name: app, image: 'example/app:1'}
behaviors:
- {exit: {after: 3s, code: 0}}
steps:
- {at: 14s, delete: pod/test}
until: 35s
