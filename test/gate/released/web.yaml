apiVersion: apps/v1
kind: StatefulSet
metadata: { name: web }
spec:
  replicas: 3
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      containers:
        - name: app
          image: web:1
          command: [sleep, infinity]
          startupProbe: { tcpSocket: { port: 80 }, initialDelaySeconds: 10 }
          readinessProbe: { tcpSocket: { port: 80 }, initialDelaySeconds: 10 }
