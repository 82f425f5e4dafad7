# A ReplicaSet, a DaemonSet and a Job each adopt a pod that has their label, and replace it when it loses that.
kubernetesVersion: 1.34.3
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: { name: for-web, labels: { app: web } }
    spec:
      containers:
        - { name: app, image: "example/app:1" }
  - apiVersion: v1
    kind: Pod
    metadata: { name: for-agent, labels: { app: agent } }
    spec:
      containers:
        - { name: app, image: "example/app:1" }
  - apiVersion: v1
    kind: Pod
    metadata: { name: for-work, labels: { app: work } }
    spec:
      restartPolicy: Never
      containers:
        - { name: app, image: "example/app:1" }
behaviors:
  - { match: { pod: "*work*" }, exit: { after: 999s } }
  - { onSigterm: { exitAfter: 2500ms } }
steps:
  - at: 6s
    apply:
      - apiVersion: apps/v1
        kind: ReplicaSet
        metadata: { name: web }
        spec:
          replicas: 1
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec:
              containers:
                - { name: app, image: "example/app:1" }
      - apiVersion: apps/v1
        kind: DaemonSet
        metadata: { name: agent }
        spec:
          updateStrategy: { type: OnDelete }
          selector: { matchLabels: { app: agent } }
          template:
            metadata: { labels: { app: agent } }
            spec:
              containers:
                - { name: app, image: "example/app:1" }
      - apiVersion: batch/v1
        kind: Job
        metadata: { name: work }
        spec:
          manualSelector: true
          parallelism: 1
          completions: 3
          selector: { matchLabels: { app: work } }
          template:
            metadata: { labels: { app: work } }
            spec:
              restartPolicy: Never
              containers:
                - { name: app, image: "example/app:1" }
  - { at: 14s, patch: pod/for-web, with: { metadata: { labels: { app: none } } } }
  - { at: 14s, patch: pod/for-agent, with: { metadata: { labels: { app: none } } } }
  - { at: 14s, patch: pod/for-work, with: { metadata: { labels: { app: none } } } }
until: 30s
