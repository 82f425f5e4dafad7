# Sleep actions of 0 s, of 5 s and of more than the grace period.
kubernetesVersion: 1.33.4
behaviors:
- {onSigterm: {exitAfter: 1s, code: 0}}
steps:
- at: 1s
  apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: zero, labels: {app: zero}}
    spec:
      containers:
      - {name: app, image: 'example/app:1', lifecycle: {preStop: {sleep: {seconds: 0}}}}
- at: 2s
  apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: five, labels: {app: five}}
    spec:
      containers:
      - {name: app, image: 'example/app:1', lifecycle: {preStop: {sleep: {seconds: 5}}}}
- at: 3s
  apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: long, labels: {app: long}}
    spec:
      containers:
      - {name: app, image: 'example/app:1', lifecycle: {preStop: {sleep: {seconds: 40}}}}
- {at: 14s, delete: pod/five}
- {at: 15s, delete: pod/zero}
until: 30s
