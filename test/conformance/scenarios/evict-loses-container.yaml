# Of an evicted pod's two containers, one stops at once and the other is killed.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test}
  spec:
    terminationGracePeriodSeconds: 4
    containers:
    - {name: app, image: 'example/app:1', resources: {limits: {ephemeral-storage: 48Mi}}}
    - {name: worker, image: 'example/worker:1'}
behaviors:
- {match: {container: app}, disk: 84Mi, onSigterm: ignore}
- {match: {container: worker}, onSigterm: {exitAfter: 100ms, code: 0}}
until: 40s
