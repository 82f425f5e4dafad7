apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  containers:
    - name: app
      image: example/web:1
      command: [sh, -c, "cd /app && exec server"]
      readinessProbe: { httpGet: { port: 80 } }
