# The kubelet rejects a pod with a sysctl that it has not been told to allow, and runs one with a safe sysctl.
kubernetesVersion: 1.34.3
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: unsafe}
  spec:
    securityContext:
      sysctls: [{name: net.core.somaxconn, value: '1024'}]
    containers:
    - name: app
      image: example/app:1
- apiVersion: v1
  kind: Pod
  metadata: {name: safe}
  spec:
    securityContext:
      sysctls: [{name: net.ipv4.tcp_syncookies, value: '1'}]
    containers:
    - name: app
      image: example/app:1
until: 15s
