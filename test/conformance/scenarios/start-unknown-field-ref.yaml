# The API refuses a fieldRef that it does not know, and one that it knows but not in that place.
kubernetesVersion: 1.34.3
steps:
- at: 0s
  apply:
  - apiVersion: v1
    kind: Pod
    metadata: {name: env-unknown}
    spec:
      containers:
      - name: app
        image: example/app:1
        env:
        - name: VALUE
          valueFrom:
            fieldRef: {fieldPath: metadata.nmae}
  - apiVersion: v1
    kind: Pod
    metadata: {name: env-misplaced}
    spec:
      containers:
      - name: app
        image: example/app:1
        env:
        - name: VALUE
          valueFrom:
            fieldRef: {fieldPath: metadata.labels}
  - apiVersion: v1
    kind: Pod
    metadata: {name: volume-unknown}
    spec:
      volumes:
      - name: conf
        downwardAPI:
          items:
          - path: value
            fieldRef: {fieldPath: metadata.nmae}
      containers:
      - name: app
        image: example/app:1
        volumeMounts:
        - {name: conf, mountPath: /conf}
  - apiVersion: v1
    kind: Pod
    metadata: {name: volume-misplaced}
    spec:
      volumes:
      - name: conf
        downwardAPI:
          items:
          - path: value
            fieldRef: {fieldPath: spec.nodeName}
      containers:
      - name: app
        image: example/app:1
        volumeMounts:
        - {name: conf, mountPath: /conf}
  - apiVersion: v1
    kind: Pod
    metadata: {name: env-phase}
    spec:
      containers:
      - name: app
        image: example/app:1
        env:
        - name: VALUE
          valueFrom:
            fieldRef: {fieldPath: status.phase}
  - apiVersion: v1
    kind: Pod
    metadata: {name: env-resource}
    spec:
      containers:
      - name: app
        image: example/app:1
        env:
        - name: VALUE
          valueFrom:
            resourceFieldRef: {resource: limits.gpu}
until: 8s
