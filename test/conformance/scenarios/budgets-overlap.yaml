# Two budgets select one StatefulSet. A third counts replicas, but selects a bare pod, and a fourth a DaemonSet's.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db}
  spec:
    replicas: 1
    selector: {matchLabels: {app: db}}
    template:
      metadata: {labels: {app: db, team: a}}
      spec: {containers: [{name: app, image: 'example/app:1'}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: bare, labels: {app: bare}}
  spec: {containers: [{name: app, image: 'example/app:1'}]}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: agent}
  spec:
    selector: {matchLabels: {app: agent}}
    template:
      metadata: {labels: {app: agent}}
      spec: {containers: [{name: app, image: 'example/app:1'}]}
- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: db}, spec: {minAvailable: 1, selector: {matchLabels: {app: db}}}}
steps:
- at: 5s
  apply:
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: team}, spec: {minAvailable: 1, selector: {matchLabels: {team: a}}}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: bare}, spec: {maxUnavailable: 1, selector: {matchExpressions: [{key: app, operator: In, values: [bare, other]}]}}}
  - {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: agent}, spec: {maxUnavailable: 1, selector: {matchLabels: {app: agent}}}}
- {at: 9s, patch: pod/db-0, with: {metadata: {labels: {seen: 'yes'}}}}
until: 15s
