# The image's STOPSIGNAL is SIGQUIT. One process drains on it, and one ignores it.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: drains}
  spec:
    terminationGracePeriodSeconds: 8
    containers:
    - name: app
      image: example/app:1
- apiVersion: v1
  kind: Pod
  metadata: {name: ignores}
  spec:
    terminationGracePeriodSeconds: 8
    containers:
    - name: app
      image: example/app:1
behaviors:
- stopSignal: SIGQUIT
- match: {pod: drains}
  onSigterm: ignore
  onSignal: {SIGQUIT: {exitAfter: 3s}}
- match: {pod: ignores}
  onSignal: {SIGQUIT: ignore}
steps:
- {at: 10s, delete: pod/drains}
- {at: 10s, delete: pod/ignores}
until: 25s
