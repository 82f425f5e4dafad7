# Objects that between them fill every kind of cell. A `status` is written through the subresource.
- { apiVersion: v1, kind: ConfigMap, metadata: { name: both }, data: { a: "1", b: "2" }, binaryData: { c: AA== } }
- { apiVersion: v1, kind: Secret, metadata: { name: token }, stringData: { a: "1" } }
- { apiVersion: v1, kind: ServiceAccount, metadata: { name: robot }, secrets: [{ name: token }] }
- apiVersion: v1
  kind: Pod
  metadata: { name: gated }
  spec:
    readinessGates: [{ conditionType: example.com/ready }]
    containers: &containers [{ name: app, image: "localhost/app:1" }]
- apiVersion: v1
  kind: Pod
  metadata: { name: unplaced }
  spec: { nodeSelector: { disk: ssd }, containers: *containers }
- apiVersion: apps/v1
  kind: Deployment
  metadata: { name: web }
  spec:
    selector:
      matchLabels: { app: web }
      matchExpressions:
        - { key: tier, operator: In, values: [front, edge] }
        - { key: a, operator: DoesNotExist }
        - { key: track, operator: NotIn, values: [canary] }
        - { key: owner, operator: Exists }
    template:
      metadata: { labels: { app: web, tier: edge, owner: us } }
      spec: { containers: [{ name: app, image: "localhost/app:1" }, { name: proxy, image: "localhost/app:2" }] }
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: { name: db }
  spec:
    replicas: 0
    selector: { matchLabels: { app: db } }
    template: { metadata: { labels: { app: db } }, spec: { containers: *containers } }
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: { name: agent }
  spec:
    selector: { matchLabels: { app: agent } }
    template:
      { metadata: { labels: { app: agent } }, spec: { nodeSelector: { z: "1", a: "2" }, containers: *containers } }
- apiVersion: batch/v1
  kind: Job
  metadata: { name: done }
  spec:
    template: &succeeds
      spec: { restartPolicy: Never, containers: [{ name: app, image: "localhost/app:1", command: ["true"] }] }
- apiVersion: batch/v1
  kind: Job
  metadata: { name: failed }
  spec:
    backoffLimit: 0
    template:
      spec: { restartPolicy: Never, containers: [{ name: app, image: "localhost/app:1", command: ["false"] }] }
- {
    apiVersion: batch/v1,
    kind: Job,
    metadata: { name: held },
    spec: { suspend: true, parallelism: 3, template: *succeeds },
  }
- apiVersion: batch/v1
  kind: CronJob
  metadata: { name: nightly }
  spec: { schedule: 0 3 * * *, timeZone: Etc/UTC, suspend: true, jobTemplate: { spec: { template: *succeeds } } }
  status: { lastScheduleTime: "2020-01-01T03:00:00Z" }
- apiVersion: batch/v1
  kind: CronJob
  metadata: { name: yearly }
  spec: { schedule: "@yearly", jobTemplate: { spec: { template: *succeeds } } }
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: { name: web }
  spec: { maxUnavailable: 50%, selector: { matchLabels: { app: web } } }
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: { name: plain }
  spec: { scaleTargetRef: &target { apiVersion: apps/v1, kind: Deployment, name: other }, maxReplicas: 3 }
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: { name: three }
  spec:
    scaleTargetRef: *target
    maxReplicas: 3
    metrics:
      - { type: Resource, resource: { name: memory, target: { type: AverageValue, averageValue: 1Gi } } }
      - { type: External, external: { metric: { name: queue }, target: { type: AverageValue, averageValue: "30" } } }
      - &perPod { type: Pods, pods: { metric: { name: rate }, target: { type: AverageValue, averageValue: 1k } } }
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: { name: two }
  spec:
    scaleTargetRef: *target
    maxReplicas: 3
    metrics: [*perPod, { type: External, external: { metric: { name: queue }, target: { type: Value, value: "5" } } }]
- { apiVersion: v1, kind: Service, metadata: { name: web }, spec: { selector: { app: web }, ports: [{ port: 80 }] } }
- { apiVersion: v1, kind: Service, metadata: { name: headless }, spec: { clusterIP: None, selector: { app: db } } }
- { apiVersion: v1, kind: Service, metadata: { name: alias }, spec: { type: ExternalName, externalName: example.com } }
- { apiVersion: v1, kind: Service, metadata: { name: pending }, spec: { type: LoadBalancer, ports: [{ port: 80 }] } }
- apiVersion: v1
  kind: Service
  metadata: { name: balanced }
  spec:
    type: LoadBalancer
    externalIPs: [192.0.2.9]
    ports: [{ name: a, port: 80 }, { name: b, port: 53, protocol: UDP }]
  status: &balanced { loadBalancer: { ingress: [{ hostname: a-long-name.example.com }, { ip: 192.0.2.1 }] } }
- apiVersion: v1
  kind: Endpoints
  metadata: { name: many }
  subsets:
    [{ addresses: [{ ip: 192.0.2.1 }, { ip: 192.0.2.2 }], ports: [{ name: a, port: 80 }, { name: b, port: 81 }] }]
- { apiVersion: v1, kind: Endpoints, metadata: { name: portless }, subsets: [{ addresses: [{ ip: 192.0.2.1 }] }] }
- apiVersion: discovery.k8s.io/v1
  kind: EndpointSlice
  metadata: { name: many }
  addressType: IPv4
  ports: [{ name: a, port: 80 }, { name: b }]
  endpoints: [{ addresses: [192.0.2.1, 192.0.2.2] }, { addresses: [192.0.2.3, 192.0.2.4, 192.0.2.5] }]
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: { name: plain }
  spec: { defaultBackend: { service: { name: web, port: { number: 80 } } } }
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: { name: many }
  spec:
    ingressClassName: edge
    tls: [{ secretName: token }]
    rules: [{ host: a.example }, {}, { host: b.example }, { host: c.example }, { host: d.example }]
  status: *balanced
- { apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: { name: leader }, spec: { holderIdentity: a } }
- { apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: { name: reader } }
- { apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: { name: low }, value: -5, preemptionPolicy: Never }
- {
    apiVersion: v1,
    kind: LimitRange,
    metadata: { name: claims },
    spec: { limits: [{ type: PersistentVolumeClaim, max: { storage: 1Ti } }] },
  }
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: { name: standard, annotations: { storageclass.kubernetes.io/is-default-class: "true" } }
  provisioner: disk.example.com
  allowVolumeExpansion: true
  volumeBindingMode: WaitForFirstConsumer
- { apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: { name: plain.example.com }, spec: {} }
- apiVersion: storage.k8s.io/v1
  kind: CSIDriver
  metadata: { name: full.example.com }
  spec: { podInfoOnMount: true, tokenRequests: [{ audience: vault }], volumeLifecycleModes: [Persistent, Ephemeral] }
- apiVersion: v1
  kind: PersistentVolume
  metadata: { name: disk }
  spec: { capacity: { storage: 2Gi }, accessModes: [ReadWriteMany, ReadWriteOnce], hostPath: { path: /data } }
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: { name: bound }
  spec:
    { storageClassName: "", volumeName: disk, accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: { name: waiting }
  spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
- apiVersion: v1
  kind: Node
  metadata: { name: bare, labels: { node-role.kubernetes.io/worker: "", kubernetes.io/role: edge } }
  spec: { unschedulable: true }
- apiVersion: v1
  kind: Event
  metadata: { name: bare }
  involvedObject: { kind: Widget, namespace: default }
  type: Warning
- apiVersion: v1
  kind: Event
  metadata: { name: series }
  involvedObject: { kind: Widget, name: full, namespace: default }
  eventTime: "2020-01-01T00:00:00.000000Z"
  series: { count: 7, lastObservedTime: "2024-01-01T00:00:00.000000Z" }
  reportingComponent: example.com/operator
  reportingInstance: operator-1
  action: Build
  reason: Built
  type: Normal
  message: " It is built. "
- apiVersion: v1
  kind: ResourceQuota
  metadata: { name: best-effort }
  spec:
    hard: { pods: "9", requests.cpu: "2", limits.memory: 1Gi, limits.cpu: "4" }
    scopes: [Terminating]
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: { name: gadgets.example.com }
  spec:
    group: example.com
    scope: Namespaced
    names: { kind: Gadget, plural: gadgets }
    versions:
      - name: v1
        served: true
        storage: true
        schema: &anything { openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true } }
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: { name: widgets.example.com }
  spec:
    group: example.com
    scope: Namespaced
    names: { kind: Widget, plural: widgets }
    versions:
      - name: v1
        served: true
        storage: true
        schema: *anything
        additionalPrinterColumns:
          - { name: Ready, type: string, jsonPath: '.spec.conditions[?(@.type=="Ready")].status' }
          - { name: Other, type: string, jsonPath: ".spec.conditions[?(@.type != 'Ready')].type", priority: 1 }
          - { name: Exists, type: string, jsonPath: ".spec.conditions[?(@.reason)].type" }
          - { name: Above, type: string, jsonPath: ".spec.conditions[?(@.tries>2)].type" }
          - { name: Flagged, type: string, jsonPath: ".spec.conditions[?(@.final==true)].type" }
          - { name: Every, type: string, jsonPath: ".spec.conditions[*].type" }
          - { name: Last, type: string, jsonPath: ".spec.conditions[-1].type" }
          - { name: Slice, type: string, jsonPath: ".spec.conditions[-1:].type" }
          - { name: Beyond, type: string, jsonPath: ".spec.conditions[5].type" }
          - { name: Escaped, type: string, jsonPath: '.metadata.labels.app\.kubernetes\.io/part-of' }
          - { name: Quoted, type: string, jsonPath: ".metadata.labels['app\\.kubernetes\\.io/part-of']" }
          - { name: Size, type: integer, format: int32, jsonPath: .spec.size }
          - { name: Truncated, type: integer, jsonPath: .spec.ratio }
          - { name: Ratio, type: number, jsonPath: .spec.ratio }
          - { name: Enabled, type: boolean, jsonPath: .spec.enabled }
          - { name: Mistyped, type: integer, jsonPath: .spec.enabled }
          - { name: Number as text, type: string, jsonPath: .spec.size }
          - { name: List as text, type: string, jsonPath: .spec.tags }
          - { name: Map as text, type: string, jsonPath: ".spec.conditions[0]" }
          - { name: Since, type: date, jsonPath: .spec.since }
          - { name: No date, type: date, jsonPath: ".spec.tags[0]" }
- { apiVersion: example.com/v1, kind: Gadget, metadata: { name: plain } }
- { apiVersion: example.com/v1, kind: Widget, metadata: { name: empty } }
- apiVersion: example.com/v1
  kind: Widget
  metadata: { name: full, labels: { app.kubernetes.io/part-of: shop } }
  spec:
    size: 3
    ratio: 1.5
    enabled: true
    tags: [a, b]
    since: "2024-01-01T00:00:00Z"
    conditions:
      - { type: Synced, status: "False", tries: 1, final: false }
      - { type: Ready, status: "True", reason: Built, tries: 3, final: true }
