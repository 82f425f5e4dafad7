# Optional volumes mount without their object or their key.
kubernetesVersion: 1.34.3
assumeObjectsExist: false
manifests:
- {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: a}}
- apiVersion: v1
  kind: Pod
  metadata: {name: test}
  spec:
    volumes:
    - name: no-config-map
      configMap: {name: absent, optional: true}
    - name: no-secret
      secret: {secretName: absent, optional: true}
    - name: no-key
      configMap:
        name: settings
        optional: true
        items: [{key: colour, path: colour}]
    - name: projected
      projected:
        sources:
        - secret: {name: absent, optional: true}
    containers:
    - name: app
      image: example/app:1
      volumeMounts:
      - {name: no-config-map, mountPath: /no-config-map}
      - {name: no-secret, mountPath: /no-secret}
      - {name: no-key, mountPath: /no-key}
      - {name: projected, mountPath: /projected}
until: 15s
