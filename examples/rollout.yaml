# A rolling restart that drops requests. The proxy takes 5 s to learn that a pod is leaving,
# and the preStop hook keeps the pod serving for only 3 s. With a sleep of 6 s, no request fails.
manifests:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: web }
    spec:
      replicas: 2
      selector:
        matchLabels: { app: web }
      template:
        metadata:
          labels: { app: web }
        spec:
          terminationGracePeriodSeconds: 10
          containers:
            - name: app
              image: example.com/web:1.4
              ports:
                - containerPort: 8080
              readinessProbe:
                httpGet: { path: /ready, port: 8080 }
                periodSeconds: 2
              lifecycle:
                preStop:
                  sleep: { seconds: 3 }
  - apiVersion: v1
    kind: Service
    metadata: { name: web }
    spec:
      selector: { app: web }
      ports:
        - { port: 80, targetPort: 8080 }

behaviors:
  - match: { container: app }
    listensAfter: 4s
    onSigterm: { closesPort: true, exitAfter: 1s }

steps:
  - { at: 8s, traffic: service/web, rate: 100, requestTakes: 50ms, routingLag: { add: 1s, remove: 5s } }
  - { at: 10s, rolloutRestart: deployment/web }

until: 34s
