# A failing preStop hook, and a crash loop beside it, for their Events.
kubernetesVersion: 1.29.4
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test, labels: {app: test}}
  spec:
    containers:
    - {name: app, image: 'example/app:1', lifecycle: {preStop: {exec: {command: [/bin/hook]}}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: looper, labels: {app: looper}}
  spec:
    containers:
    - {name: app, image: 'example/app:1'}
behaviors:
- {match: {pod: test}, hooks: {preStop: {takes: 1s, code: 1}}, onSigterm: {exitAfter: 1s, code: 0}}
- {match: {pod: looper}, exit: {after: 3s, code: 1}}
steps:
- {at: 10s, delete: pod/test}
until: 35s
