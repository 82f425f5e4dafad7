apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  containers:
    - name: app
      image: example/web:1
      readinessProbe: { httpGet: { port: 80 } }
