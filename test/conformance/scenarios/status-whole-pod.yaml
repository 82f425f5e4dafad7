# A pod with a sidecar, resources and a volume is evicted, and a finalizer keeps it in sight.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test, finalizers: [example.com/hold]}
  spec:
    volumes: [{name: scratch, emptyDir: {}}]
    initContainers:
    - {name: proxy, image: 'example/proxy:1', restartPolicy: Always, resources: {requests: {memory: 16Mi}, limits: {memory: 64Mi}}}
    containers:
    - name: app
      image: example/app:1
      resources: {requests: {cpu: 100m, memory: 32Mi}, limits: {memory: 64Mi}}
      volumeMounts: [{name: scratch, mountPath: /scratch}, {name: scratch, mountPath: /copy, readOnly: true}]
steps:
- {at: 8s, evict: pod/test}
until: 18s
