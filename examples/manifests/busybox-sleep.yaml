apiVersion: v1
kind: Pod
metadata:
  name: busybox
  labels: { app: busybox }
spec:
  containers:
    - name: busybox
      image: busybox
      command: [sleep, "1000000"]
---
apiVersion: v1
kind: Service
metadata: { name: busybox }
spec:
  selector: { app: busybox }
  ports: [{ port: 80 }]
