# A shutdown whose only setting is a priority group.
kubernetesVersion: 1.23.6
kubelet:
  shutdownGracePeriodByPodPriority: [{priority: 0, shutdownGracePeriodSeconds: 10}]
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test, labels: {app: test}}
  spec:
    containers:
    - {name: app, image: 'example/app:1'}
behaviors:
- {onSigterm: {exitAfter: 3s, code: 0}}
steps:
- {at: 10s, shutdown: node-1}
until: 30s
