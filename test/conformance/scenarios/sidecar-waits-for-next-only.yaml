# Of three sidecars, the middle one is in back-off and the last is slow to stop.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test, labels: {app: test}}
  spec:
    initContainers:
    - {name: first, image: 'example/app:1', restartPolicy: Always}
    - {name: second, image: 'example/app:1', restartPolicy: Always}
    - {name: third, image: 'example/app:1', restartPolicy: Always}
    containers:
    - {name: app, image: 'example/app:1'}
behaviors:
- {onSigterm: {exitAfter: 1s, code: 0}}
- {match: {container: third}, onSigterm: {exitAfter: 8s, code: 0}}
- {match: {container: second}, runs: [{exit: {after: 8s, code: 1}}, {exit: {after: 1s, code: 1}}]}
steps:
- {at: 19s, delete: pod/test}
until: 40s
