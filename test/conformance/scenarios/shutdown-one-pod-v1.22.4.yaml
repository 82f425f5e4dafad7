# A shutdown stops one pod.
kubernetesVersion: 1.22.4
kubelet:
  shutdownGracePeriod: 10s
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
