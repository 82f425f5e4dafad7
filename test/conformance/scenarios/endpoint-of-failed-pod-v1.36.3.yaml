# A pod fails after it has turned unready, and stays in its Service's EndpointSlice.
kubernetesVersion: 1.36.3
manifests:
  - apiVersion: v1
    kind: Pod
    metadata: {name: test, labels: {app: test}}
    spec:
      restartPolicy: Never
      containers:
        - name: app
          image: example/app:1
          resources: {limits: {memory: 32Mi}}
          lifecycle: {preStop: {httpGet: {path: /prestop, port: 8080}}}
        - name: app-2
          image: example/app-2:1
          readinessProbe: {httpGet: {path: /readiness, port: 8080}, periodSeconds: 3}
          lifecycle: {postStart: {sleep: {seconds: 3}}}
  - apiVersion: v1
    kind: Service
    metadata: {name: test}
    spec:
      selector: {app: test}
      ports: [{port: 80, targetPort: 8080}]
      publishNotReadyAddresses: true
behaviors:
  - match: {container: app}
    listensAfter: 14s
    onSigterm: {exitAfter: 8s, code: 0}
    exit: {after: 12s, oom: true}
    hooks: {preStop: {takes: 7s}}
  - match: {container: app-2}
    listensAfter: 9s
    onSigterm: {exitAfter: 2s, code: 0}
    exit: {after: 29s, code: 1}
    probes: {readiness: {failing: [{from: 25s, to: 42s}]}}
until: 46s
