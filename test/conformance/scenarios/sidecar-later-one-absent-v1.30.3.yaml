# The pod is deleted while the later of two sidecars is in back-off.
kubernetesVersion: 1.30.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test, labels: {app: test}}
  spec:
    terminationGracePeriodSeconds: 15
    initContainers:
    - {name: first, image: 'example/app:1', restartPolicy: Always}
    - {name: second, image: 'example/app:1', restartPolicy: Always}
    containers:
    - {name: app, image: 'example/app:1'}
behaviors:
- {onSigterm: {exitAfter: 1s, code: 0}}
- {match: {container: second}, runs: [{exit: {after: 6s, code: 1}}, {exit: {after: 1s, code: 1}}]}
steps:
- {at: 17s, delete: pod/test}
until: 45s
