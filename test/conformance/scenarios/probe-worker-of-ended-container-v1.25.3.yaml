# The first container has ended for good. Its probe worker is added again at each sync, and asks for the next one.
kubernetesVersion: 1.25.3
behaviors:
  - { match: { container: once }, exit: { after: 5s, code: 0 } }
  - { match: { container: app }, probes: { readiness: { failing: [{}] } } }
steps:
  - at: 10s
    apply:
      - apiVersion: v1
        kind: Pod
        metadata: { name: test, labels: { app: test } }
        spec:
          restartPolicy: Never
          containers:
            - name: once
              image: example/app:1
              readinessProbe: { exec: { command: [/bin/readiness] }, periodSeconds: 2 }
            - name: app
              image: example/app:1
              readinessProbe: { exec: { command: [/bin/readiness] } }
until: 40s
