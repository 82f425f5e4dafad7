# A pod gains a deadline, and so leaves the scope of a quota.
kubernetesVersion: 1.32.3
manifests:
- apiVersion: v1
  kind: ResourceQuota
  metadata: {name: team}
  spec:
    hard: {pods: '5'}
    scopes: [NotTerminating]
- apiVersion: v1
  kind: Pod
  metadata: {name: test, labels: {app: test}}
  spec:
    containers:
    - {name: app, image: 'example/app:1'}
steps:
- {at: 12s, patch: pod/test, with: {spec: {activeDeadlineSeconds: 3600}}}
until: 30s
