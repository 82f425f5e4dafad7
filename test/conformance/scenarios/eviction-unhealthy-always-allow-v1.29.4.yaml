# An unready pod is evicted under a budget that allows it, and under one that does not.
kubernetesVersion: 1.29.4
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: lenient, labels: {app: lenient}}
  spec:
    containers:
    - name: app
      image: 'example/app:1'
      readinessProbe: {httpGet: {path: /healthz, port: 8080}, periodSeconds: 2}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: lenient}
  spec:
    minAvailable: 1
    unhealthyPodEvictionPolicy: AlwaysAllow
    selector: {matchLabels: {app: lenient}}
- apiVersion: v1
  kind: Pod
  metadata: {name: firm, labels: {app: firm}}
  spec:
    containers:
    - name: app
      image: 'example/app:1'
      readinessProbe: {httpGet: {path: /healthz, port: 8080}, periodSeconds: 2}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: firm}
  spec:
    minAvailable: 1
    selector: {matchLabels: {app: firm}}
behaviors:
- {listensAfter: 1h, onSigterm: {exitAfter: 1s, code: 0}}
steps:
- {at: 10s, evict: pod/lenient}
- {at: 12s, evict: pod/firm}
until: 25s
