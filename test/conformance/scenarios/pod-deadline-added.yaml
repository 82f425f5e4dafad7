# A running pod is given activeDeadlineSeconds.
kubernetesVersion: 1.34.3
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: {name: test, labels: {app: test}}
    spec: {containers: [{name: app, image: example/app:1}]}
behaviors: [{onSigterm: {exitAfter: 3500ms, code: 0}}]
steps: [{at: 6s, patch: pod/test, with: {spec: {activeDeadlineSeconds: 9}}}]
until: 22s
