# Under Never, a container restarts on exit code 42 alone.
kubernetesVersion: 1.34.3
kubelet:
  featureGates: {ContainerRestartRules: true, KubeletCrashLoopBackOffMax: true}
  crashLoopBackOff: {maxContainerRestartPeriod: 12s}
manifests:
- apiVersion: v1
  kind: Pod
  metadata: {name: test, labels: {app: test}}
  spec:
    restartPolicy: Never
    containers:
    - name: app
      image: 'example/app:1'
      restartPolicy: Never
      restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [42]}}]
behaviors:
- {runs: [{exit: {after: 5s, code: 42}}, {exit: {after: 5s, code: 1}}]}
until: 50s
