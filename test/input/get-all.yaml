apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-31T05:24:29Z"
    generateName: agent-
    generation: 1
    labels:
      app: agent
      controller-revision-hash: 75dcb4cf86
      pod-template-generation: "1"
    name: agent-v2flp
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: DaemonSet
      name: agent
      uid: 9553ab0b-1ed8-4aae-bea0-ec51d83291dd
    resourceVersion: "184"
    uid: 5f80abb6-17f4-4acd-8268-3f2175d7da9d
  spec:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchFields:
            - key: metadata.name
              operator: In
              values:
              - node-1
    containers:
    - image: localhost/app:1
      imagePullPolicy: IfNotPresent
      name: app
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-52lrd
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: node-1
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccount: default
    serviceAccountName: default
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/disk-pressure
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/memory-pressure
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/pid-pressure
      operator: Exists
    - effect: NoSchedule
      key: node.kubernetes.io/unschedulable
      operator: Exists
    volumes:
    - name: kube-api-access-52lrd
      projected:
        defaultMode: 420
        sources:
        - serviceAccountToken:
            expirationSeconds: 3607
            path: token
        - configMap:
            items:
            - key: ca.crt
              path: ca.crt
            name: kube-root-ca.crt
        - downwardAPI:
            items:
            - fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
              path: namespace
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:31Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:29Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:31Z"
      observedGeneration: 1
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:31Z"
      observedGeneration: 1
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:29Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: containerd://9071645d3dadaa68afe090f8175bbb03b6bb5b2d5e7cfe50056ba4e1d0df819d
      image: localhost/app:1
      imageID: sha256:2b176ba5f2a2c5dc2033726d0f41261b38d9e6f3f760b5bb0142351f2d42e294
      lastState: {}
      name: app
      ready: true
      resources: {}
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-31T05:24:30Z"
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-52lrd
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Running
    podIP: 10.200.0.4
    podIPs:
    - ip: 10.200.0.4
    qosClass: BestEffort
    startTime: "2026-12-31T05:24:29Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-31T05:24:29Z"
    generateName: db-
    generation: 1
    labels:
      app: db
      apps.kubernetes.io/pod-index: "0"
      controller-revision-hash: db-65f47f8dbd
      statefulset.kubernetes.io/pod-name: db-0
    name: db-0
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: StatefulSet
      name: db
      uid: 89f02e90-36ee-46cd-b423-b0cde978e925
    resourceVersion: "182"
    uid: 3f4e1934-1933-4aea-a843-40bcd2ce949e
  spec:
    containers:
    - image: localhost/app:1
      imagePullPolicy: IfNotPresent
      name: app
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-pznpl
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    hostname: db-0
    nodeName: node-1
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccount: default
    serviceAccountName: default
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - name: kube-api-access-pznpl
      projected:
        defaultMode: 420
        sources:
        - serviceAccountToken:
            expirationSeconds: 3607
            path: token
        - configMap:
            items:
            - key: ca.crt
              path: ca.crt
            name: kube-root-ca.crt
        - downwardAPI:
            items:
            - fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
              path: namespace
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:31Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:29Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:31Z"
      observedGeneration: 1
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:31Z"
      observedGeneration: 1
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:29Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: containerd://f5b6f24d7738746d8479139c2f73bc644ea3c8c0e113f605ef237b72722230a0
      image: localhost/app:1
      imageID: sha256:2b176ba5f2a2c5dc2033726d0f41261b38d9e6f3f760b5bb0142351f2d42e294
      lastState: {}
      name: app
      ready: true
      resources: {}
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-31T05:24:30Z"
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-pznpl
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Running
    podIP: 10.200.0.3
    podIPs:
    - ip: 10.200.0.3
    qosClass: BestEffort
    startTime: "2026-12-31T05:24:29Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-31T05:24:30Z"
    generation: 2
    labels:
      run: debugged
    name: debugged
    namespace: default
    resourceVersion: "275"
    uid: ea9dc4a4-5f0e-42dd-a4cf-e4f44df342db
  spec:
    containers:
    - image: localhost/app:1
      imagePullPolicy: IfNotPresent
      name: debugged
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-n6hwg
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    ephemeralContainers:
    - image: localhost/app:1
      imagePullPolicy: IfNotPresent
      name: debugger
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    nodeName: node-1
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccount: default
    serviceAccountName: default
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - name: kube-api-access-n6hwg
      projected:
        defaultMode: 420
        sources:
        - serviceAccountToken:
            expirationSeconds: 3607
            path: token
        - configMap:
            items:
            - key: ca.crt
              path: ca.crt
            name: kube-root-ca.crt
        - downwardAPI:
            items:
            - fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
              path: namespace
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:31Z"
      observedGeneration: 2
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:30Z"
      observedGeneration: 2
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:31Z"
      observedGeneration: 2
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:31Z"
      observedGeneration: 2
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:30Z"
      observedGeneration: 2
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: containerd://d129dfa151efba0901066d68b294ba95f4e446d900c187b0862b897566237525
      image: localhost/app:1
      imageID: sha256:2b176ba5f2a2c5dc2033726d0f41261b38d9e6f3f760b5bb0142351f2d42e294
      lastState: {}
      name: debugged
      ready: true
      resources: {}
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-31T05:24:31Z"
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-n6hwg
        readOnly: true
        recursiveReadOnly: Disabled
    ephemeralContainerStatuses:
    - containerID: containerd://61b3406d63bf722498919e44a7972256eafe75f43ba039ccfeefd22eefc6398e
      image: localhost/app:1
      imageID: sha256:2b176ba5f2a2c5dc2033726d0f41261b38d9e6f3f760b5bb0142351f2d42e294
      lastState: {}
      name: debugger
      ready: false
      resources: {}
      restartCount: 0
      state:
        running:
          startedAt: "2026-12-31T05:24:34Z"
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 2
    phase: Running
    podIP: 10.200.0.8
    podIPs:
    - ip: 10.200.0.8
    qosClass: BestEffort
    startTime: "2026-12-31T05:24:30Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-31T05:24:30Z"
    generateName: migrate-
    generation: 1
    labels:
      batch.kubernetes.io/controller-uid: 329cd176-ac04-42ee-b0a2-e620b3e08b21
      batch.kubernetes.io/job-name: migrate
      controller-uid: 329cd176-ac04-42ee-b0a2-e620b3e08b21
      job-name: migrate
    name: migrate-4xb7b
    namespace: default
    ownerReferences:
    - apiVersion: batch/v1
      blockOwnerDeletion: true
      controller: true
      kind: Job
      name: migrate
      uid: 329cd176-ac04-42ee-b0a2-e620b3e08b21
    resourceVersion: "257"
    uid: 2b0b1252-dab1-47a7-8be8-7f3c9afb9caf
  spec:
    containers:
    - command:
      - sh
      - -c
      - "true"
      image: localhost/app:1
      imagePullPolicy: IfNotPresent
      name: migrate
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-dzgfb
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: node-1
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Never
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccount: default
    serviceAccountName: default
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - name: kube-api-access-dzgfb
      projected:
        defaultMode: 420
        sources:
        - serviceAccountToken:
            expirationSeconds: 3607
            path: token
        - configMap:
            items:
            - key: ca.crt
              path: ca.crt
            name: kube-root-ca.crt
        - downwardAPI:
            items:
            - fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
              path: namespace
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:32Z"
      observedGeneration: 1
      status: "False"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:30Z"
      observedGeneration: 1
      reason: PodCompleted
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:30Z"
      observedGeneration: 1
      reason: PodCompleted
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:30Z"
      observedGeneration: 1
      reason: PodCompleted
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:30Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: containerd://425ab1088117aae9b3692c2d7914f28f1c834468dcf83cbb88cc3b77d9d03706
      image: localhost/app:1
      imageID: sha256:2b176ba5f2a2c5dc2033726d0f41261b38d9e6f3f760b5bb0142351f2d42e294
      lastState: {}
      name: migrate
      ready: false
      resources: {}
      restartCount: 0
      started: false
      state:
        terminated:
          containerID: containerd://425ab1088117aae9b3692c2d7914f28f1c834468dcf83cbb88cc3b77d9d03706
          exitCode: 0
          finishedAt: "2026-12-31T05:24:31Z"
          reason: Completed
          startedAt: "2026-12-31T05:24:31Z"
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-dzgfb
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Succeeded
    podIP: 10.200.0.6
    podIPs:
    - ip: 10.200.0.6
    qosClass: BestEffort
    startTime: "2026-12-31T05:24:30Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-31T05:24:30Z"
    generateName: report-1-
    generation: 1
    labels:
      batch.kubernetes.io/controller-uid: 294451cf-7e02-4114-89d6-19951097d9a6
      batch.kubernetes.io/job-name: report-1
      controller-uid: 294451cf-7e02-4114-89d6-19951097d9a6
      job-name: report-1
    name: report-1-lb7c6
    namespace: default
    ownerReferences:
    - apiVersion: batch/v1
      blockOwnerDeletion: true
      controller: true
      kind: Job
      name: report-1
      uid: 294451cf-7e02-4114-89d6-19951097d9a6
    resourceVersion: "256"
    uid: e9e50371-0d38-468f-b0b1-fa28bf68e135
  spec:
    containers:
    - command:
      - sh
      - -c
      - "true"
      image: localhost/app:1
      imagePullPolicy: IfNotPresent
      name: report
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-ssll4
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: node-1
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: OnFailure
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccount: default
    serviceAccountName: default
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - name: kube-api-access-ssll4
      projected:
        defaultMode: 420
        sources:
        - serviceAccountToken:
            expirationSeconds: 3607
            path: token
        - configMap:
            items:
            - key: ca.crt
              path: ca.crt
            name: kube-root-ca.crt
        - downwardAPI:
            items:
            - fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
              path: namespace
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:32Z"
      observedGeneration: 1
      status: "False"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:30Z"
      observedGeneration: 1
      reason: PodCompleted
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:30Z"
      observedGeneration: 1
      reason: PodCompleted
      status: "False"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:30Z"
      observedGeneration: 1
      reason: PodCompleted
      status: "False"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:30Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: containerd://4294f2fb883e134b3bd31a2c148725dd3541162e20076e85c64136bfc1f2a10c
      image: localhost/app:1
      imageID: sha256:2b176ba5f2a2c5dc2033726d0f41261b38d9e6f3f760b5bb0142351f2d42e294
      lastState: {}
      name: report
      ready: false
      resources: {}
      restartCount: 0
      started: false
      state:
        terminated:
          containerID: containerd://4294f2fb883e134b3bd31a2c148725dd3541162e20076e85c64136bfc1f2a10c
          exitCode: 0
          finishedAt: "2026-12-31T05:24:31Z"
          reason: Completed
          startedAt: "2026-12-31T05:24:31Z"
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-ssll4
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Succeeded
    podIP: 10.200.0.7
    podIPs:
    - ip: 10.200.0.7
    qosClass: BestEffort
    startTime: "2026-12-31T05:24:30Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-31T05:24:31Z"
    generateName: web-6db9c8944-
    generation: 1
    labels:
      app: web
      pod-template-hash: 6db9c8944
    name: web-6db9c8944-dg4xz
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: web-6db9c8944
      uid: fac815e2-8fd3-41a3-a59a-52d31b6ede76
    resourceVersion: "207"
    uid: 7d2ce4f2-ca1a-43ec-bd65-a4237a90fa48
  spec:
    containers:
    - image: localhost/app:2
      imagePullPolicy: IfNotPresent
      name: app
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-rmxbr
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: node-1
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccount: default
    serviceAccountName: default
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - name: kube-api-access-rmxbr
      projected:
        defaultMode: 420
        sources:
        - serviceAccountToken:
            expirationSeconds: 3607
            path: token
        - configMap:
            items:
            - key: ca.crt
              path: ca.crt
            name: kube-root-ca.crt
        - downwardAPI:
            items:
            - fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
              path: namespace
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:32Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:31Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:32Z"
      observedGeneration: 1
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:32Z"
      observedGeneration: 1
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:31Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: containerd://c06b6a154a815dd3206f5db72b961f70f1202d13236596d0e431b65581f6d8a2
      image: localhost/app:2
      imageID: sha256:5a8138fb9b8a377b25e4e6a82f73dc0c2e08a967fa6b09289d3d98191311d990
      lastState: {}
      name: app
      ready: true
      resources: {}
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-31T05:24:32Z"
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-rmxbr
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Running
    podIP: 10.200.0.9
    podIPs:
    - ip: 10.200.0.9
    qosClass: BestEffort
    startTime: "2026-12-31T05:24:31Z"
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2026-12-31T05:24:32Z"
    generateName: web-6db9c8944-
    generation: 1
    labels:
      app: web
      pod-template-hash: 6db9c8944
    name: web-6db9c8944-zhgwr
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: ReplicaSet
      name: web-6db9c8944
      uid: fac815e2-8fd3-41a3-a59a-52d31b6ede76
    resourceVersion: "237"
    uid: d2bf067a-71da-4484-b3e2-84fe8da33787
  spec:
    containers:
    - image: localhost/app:2
      imagePullPolicy: IfNotPresent
      name: app
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-vdg5w
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    nodeName: node-1
    preemptionPolicy: PreemptLowerPriority
    priority: 0
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    serviceAccount: default
    serviceAccountName: default
    terminationGracePeriodSeconds: 30
    tolerations:
    - effect: NoExecute
      key: node.kubernetes.io/not-ready
      operator: Exists
      tolerationSeconds: 300
    - effect: NoExecute
      key: node.kubernetes.io/unreachable
      operator: Exists
      tolerationSeconds: 300
    volumes:
    - name: kube-api-access-vdg5w
      projected:
        defaultMode: 420
        sources:
        - serviceAccountToken:
            expirationSeconds: 3607
            path: token
        - configMap:
            items:
            - key: ca.crt
              path: ca.crt
            name: kube-root-ca.crt
        - downwardAPI:
            items:
            - fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
              path: namespace
  status:
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:33Z"
      observedGeneration: 1
      status: "True"
      type: PodReadyToStartContainers
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:32Z"
      observedGeneration: 1
      status: "True"
      type: Initialized
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:33Z"
      observedGeneration: 1
      status: "True"
      type: Ready
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:33Z"
      observedGeneration: 1
      status: "True"
      type: ContainersReady
    - lastProbeTime: null
      lastTransitionTime: "2026-12-31T05:24:32Z"
      observedGeneration: 1
      status: "True"
      type: PodScheduled
    containerStatuses:
    - containerID: containerd://9d2add849ffc822c175f304be11b6b08b4fff50cce0029d64aa276b58e8ff77d
      image: localhost/app:2
      imageID: sha256:5a8138fb9b8a377b25e4e6a82f73dc0c2e08a967fa6b09289d3d98191311d990
      lastState: {}
      name: app
      ready: true
      resources: {}
      restartCount: 0
      started: true
      state:
        running:
          startedAt: "2026-12-31T05:24:33Z"
      volumeMounts:
      - mountPath: /var/run/secrets/kubernetes.io/serviceaccount
        name: kube-api-access-vdg5w
        readOnly: true
        recursiveReadOnly: Disabled
    hostIP: 10.200.0.1
    hostIPs:
    - ip: 10.200.0.1
    observedGeneration: 1
    phase: Running
    podIP: 10.200.0.10
    podIPs:
    - ip: 10.200.0.10
    qosClass: BestEffort
    startTime: "2026-12-31T05:24:32Z"
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-31T05:24:26Z"
    labels:
      component: apiserver
      provider: kubernetes
    name: kubernetes
    namespace: default
    resourceVersion: "54"
    uid: c29ca1d4-560d-4ee8-bebe-1ea6a6a8bc86
  spec:
    clusterIP: 10.201.0.1
    clusterIPs:
    - 10.201.0.1
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: https
      port: 443
      protocol: TCP
      targetPort: 6443
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-31T05:24:30Z"
    name: web
    namespace: default
    resourceVersion: "129"
    uid: 432b25d5-4dfa-44b2-a477-960ad7eb7a42
  spec:
    clusterIP: 10.201.2.114
    clusterIPs:
    - 10.201.2.114
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 30477
      port: 80
      protocol: TCP
      targetPort: 80
    selector:
      app: web
    sessionAffinity: None
    type: NodePort
  status:
    loadBalancer: {}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata:
    annotations:
      deprecated.daemonset.template.generation: "1"
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"DaemonSet","metadata":{"annotations":{},"name":"agent","namespace":"default"},"spec":{"selector":{"matchLabels":{"app":"agent"}},"template":{"metadata":{"labels":{"app":"agent"}},"spec":{"containers":[{"image":"localhost/app:1","name":"app"}]}}}}
    creationTimestamp: "2026-12-31T05:24:29Z"
    generation: 1
    name: agent
    namespace: default
    resourceVersion: "185"
    uid: 9553ab0b-1ed8-4aae-bea0-ec51d83291dd
  spec:
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: agent
    template:
      metadata:
        labels:
          app: agent
      spec:
        containers:
        - image: localhost/app:1
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
    updateStrategy:
      rollingUpdate:
        maxSurge: 0
        maxUnavailable: 1
      type: RollingUpdate
  status:
    currentNumberScheduled: 1
    desiredNumberScheduled: 1
    numberAvailable: 1
    numberMisscheduled: 0
    numberReady: 1
    observedGeneration: 1
    updatedNumberScheduled: 1
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "2"
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{},"name":"web","namespace":"default"},"spec":{"selector":{"matchLabels":{"app":"web"}},"template":{"metadata":{"labels":{"app":"web"}},"spec":{"containers":[{"image":"localhost/app:1","name":"app"}]}}}}
    creationTimestamp: "2026-12-31T05:24:29Z"
    generation: 3
    name: web
    namespace: default
    resourceVersion: "253"
    uid: 8fc98a0d-14db-4625-ae54-c55ddfeb4bfa
  spec:
    progressDeadlineSeconds: 600
    replicas: 2
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: web
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: web
      spec:
        containers:
        - image: localhost/app:2
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    availableReplicas: 2
    conditions:
    - lastTransitionTime: "2026-12-31T05:24:31Z"
      lastUpdateTime: "2026-12-31T05:24:31Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-31T05:24:29Z"
      lastUpdateTime: "2026-12-31T05:24:33Z"
      message: ReplicaSet "web-6db9c8944" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 3
    readyReplicas: 2
    replicas: 2
    updatedReplicas: 2
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "2"
      deployment.kubernetes.io/max-replicas: "3"
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-31T05:24:29Z"
    generation: 4
    labels:
      app: web
      pod-template-hash: 56dd976899
    name: web-56dd976899
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: web
      uid: 8fc98a0d-14db-4625-ae54-c55ddfeb4bfa
    resourceVersion: "251"
    uid: 49c46779-6fe7-4d3a-8e09-425d2eb6bda7
  spec:
    replicas: 0
    selector:
      matchLabels:
        app: web
        pod-template-hash: 56dd976899
    template:
      metadata:
        labels:
          app: web
          pod-template-hash: 56dd976899
      spec:
        containers:
        - image: localhost/app:1
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    observedGeneration: 4
    replicas: 0
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "2"
      deployment.kubernetes.io/max-replicas: "3"
      deployment.kubernetes.io/revision: "2"
    creationTimestamp: "2026-12-31T05:24:31Z"
    generation: 2
    labels:
      app: web
      pod-template-hash: 6db9c8944
    name: web-6db9c8944
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: web
      uid: 8fc98a0d-14db-4625-ae54-c55ddfeb4bfa
    resourceVersion: "239"
    uid: fac815e2-8fd3-41a3-a59a-52d31b6ede76
  spec:
    replicas: 2
    selector:
      matchLabels:
        app: web
        pod-template-hash: 6db9c8944
    template:
      metadata:
        labels:
          app: web
          pod-template-hash: 6db9c8944
      spec:
        containers:
        - image: localhost/app:2
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    availableReplicas: 2
    fullyLabeledReplicas: 2
    observedGeneration: 2
    readyReplicas: 2
    replicas: 2
- apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"apps/v1","kind":"StatefulSet","metadata":{"annotations":{},"name":"db","namespace":"default"},"spec":{"selector":{"matchLabels":{"app":"db"}},"template":{"metadata":{"labels":{"app":"db"}},"spec":{"containers":[{"image":"localhost/app:1","name":"app"}]}}}}
    creationTimestamp: "2026-12-31T05:24:29Z"
    generation: 1
    name: db
    namespace: default
    resourceVersion: "183"
    uid: 89f02e90-36ee-46cd-b423-b0cde978e925
  spec:
    persistentVolumeClaimRetentionPolicy:
      whenDeleted: Retain
      whenScaled: Retain
    podManagementPolicy: OrderedReady
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: db
    serviceName: ""
    template:
      metadata:
        labels:
          app: db
      spec:
        containers:
        - image: localhost/app:1
          imagePullPolicy: IfNotPresent
          name: app
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
    updateStrategy:
      rollingUpdate:
        partition: 0
      type: RollingUpdate
  status:
    availableReplicas: 1
    collisionCount: 0
    currentReplicas: 1
    currentRevision: db-65f47f8dbd
    observedGeneration: 1
    readyReplicas: 1
    replicas: 1
    updateRevision: db-65f47f8dbd
    updatedReplicas: 1
- apiVersion: batch/v1
  kind: CronJob
  metadata:
    creationTimestamp: "2026-12-31T05:24:30Z"
    generation: 1
    name: report
    namespace: default
    resourceVersion: "261"
    uid: 20be2d3d-dece-4a5f-8928-103a6d42829e
  spec:
    concurrencyPolicy: Allow
    failedJobsHistoryLimit: 1
    jobTemplate:
      metadata:
        name: report
      spec:
        template:
          metadata: {}
          spec:
            containers:
            - command:
              - sh
              - -c
              - "true"
              image: localhost/app:1
              imagePullPolicy: IfNotPresent
              name: report
              resources: {}
              terminationMessagePath: /dev/termination-log
              terminationMessagePolicy: File
            dnsPolicy: ClusterFirst
            restartPolicy: OnFailure
            schedulerName: default-scheduler
            securityContext: {}
            terminationGracePeriodSeconds: 30
    schedule: '@yearly'
    successfulJobsHistoryLimit: 3
    suspend: false
  status:
    lastSuccessfulTime: "2026-12-31T05:24:33Z"
- apiVersion: batch/v1
  kind: Job
  metadata:
    creationTimestamp: "2026-12-31T05:24:30Z"
    generation: 1
    labels:
      batch.kubernetes.io/controller-uid: 329cd176-ac04-42ee-b0a2-e620b3e08b21
      batch.kubernetes.io/job-name: migrate
      controller-uid: 329cd176-ac04-42ee-b0a2-e620b3e08b21
      job-name: migrate
    name: migrate
    namespace: default
    resourceVersion: "259"
    uid: 329cd176-ac04-42ee-b0a2-e620b3e08b21
  spec:
    backoffLimit: 6
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    selector:
      matchLabels:
        batch.kubernetes.io/controller-uid: 329cd176-ac04-42ee-b0a2-e620b3e08b21
    suspend: false
    template:
      metadata:
        labels:
          batch.kubernetes.io/controller-uid: 329cd176-ac04-42ee-b0a2-e620b3e08b21
          batch.kubernetes.io/job-name: migrate
          controller-uid: 329cd176-ac04-42ee-b0a2-e620b3e08b21
          job-name: migrate
      spec:
        containers:
        - command:
          - sh
          - -c
          - "true"
          image: localhost/app:1
          imagePullPolicy: IfNotPresent
          name: migrate
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Never
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    completionTime: "2026-12-31T05:24:33Z"
    conditions:
    - lastProbeTime: "2026-12-31T05:24:33Z"
      lastTransitionTime: "2026-12-31T05:24:33Z"
      message: Reached expected number of succeeded pods
      reason: CompletionsReached
      status: "True"
      type: SuccessCriteriaMet
    - lastProbeTime: "2026-12-31T05:24:33Z"
      lastTransitionTime: "2026-12-31T05:24:33Z"
      message: Reached expected number of succeeded pods
      reason: CompletionsReached
      status: "True"
      type: Complete
    ready: 0
    startTime: "2026-12-31T05:24:30Z"
    succeeded: 1
    terminating: 0
    uncountedTerminatedPods: {}
- apiVersion: batch/v1
  kind: Job
  metadata:
    annotations:
      cronjob.kubernetes.io/instantiate: manual
    creationTimestamp: "2026-12-31T05:24:30Z"
    generation: 1
    labels:
      batch.kubernetes.io/controller-uid: 294451cf-7e02-4114-89d6-19951097d9a6
      batch.kubernetes.io/job-name: report-1
      controller-uid: 294451cf-7e02-4114-89d6-19951097d9a6
      job-name: report-1
    name: report-1
    namespace: default
    ownerReferences:
    - apiVersion: batch/v1
      controller: true
      kind: CronJob
      name: report
      uid: 20be2d3d-dece-4a5f-8928-103a6d42829e
    resourceVersion: "258"
    uid: 294451cf-7e02-4114-89d6-19951097d9a6
  spec:
    backoffLimit: 6
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    selector:
      matchLabels:
        batch.kubernetes.io/controller-uid: 294451cf-7e02-4114-89d6-19951097d9a6
    suspend: false
    template:
      metadata:
        labels:
          batch.kubernetes.io/controller-uid: 294451cf-7e02-4114-89d6-19951097d9a6
          batch.kubernetes.io/job-name: report-1
          controller-uid: 294451cf-7e02-4114-89d6-19951097d9a6
          job-name: report-1
      spec:
        containers:
        - command:
          - sh
          - -c
          - "true"
          image: localhost/app:1
          imagePullPolicy: IfNotPresent
          name: report
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: OnFailure
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status:
    completionTime: "2026-12-31T05:24:33Z"
    conditions:
    - lastProbeTime: "2026-12-31T05:24:33Z"
      lastTransitionTime: "2026-12-31T05:24:33Z"
      message: Reached expected number of succeeded pods
      reason: CompletionsReached
      status: "True"
      type: SuccessCriteriaMet
    - lastProbeTime: "2026-12-31T05:24:33Z"
      lastTransitionTime: "2026-12-31T05:24:33Z"
      message: Reached expected number of succeeded pods
      reason: CompletionsReached
      status: "True"
      type: Complete
    ready: 0
    startTime: "2026-12-31T05:24:30Z"
    succeeded: 1
    terminating: 0
    uncountedTerminatedPods: {}
kind: List
metadata:
  resourceVersion: ""

