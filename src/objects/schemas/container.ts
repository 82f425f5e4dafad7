import { lazily } from "../settings";
import { each, fields, listOf, rarely, type Schema, type Shape, struct } from "./fields";

const actions = lazily((): Shape => {
  const { text, texts, intOrString } = fields();
  const httpHeaders = rarely(() => listOf(struct({ name: text, value: text }, { name: "", value: "" })));
  return {
    exec: rarely(() => struct({ command: texts }, { command: [] })),
    httpGet: rarely(() =>
      struct(
        { path: text, port: intOrString, ...each("host scheme protocol", text), httpHeaders },
        { path: "/", port: 0, scheme: "HTTP" },
      ),
    ),
    tcpSocket: rarely(() => struct({ port: intOrString, host: text }, { port: 0 })),
  };
});

function probe(): Schema {
  const { text, int32, int64 } = fields();
  return struct(
    {
      ...actions(),
      grpc: rarely(() => struct({ port: int32, service: text, mode: text }, { port: 0, service: "" })),
      ...each("initialDelaySeconds timeoutSeconds periodSeconds successThreshold failureThreshold", int32),
      terminationGracePeriodSeconds: int64,
    },
    { initialDelaySeconds: undefined, timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 },
  );
}

function lifecycle(): Schema {
  const { text, int64 } = fields();
  const handler = struct({ ...actions(), sleep: struct({ seconds: int64 }, { seconds: 0 }).optional() }).optional();
  return struct({ postStart: handler, preStop: handler, stopSignal: text });
}

function env(): Schema {
  const { text, flag, opaque } = fields();
  const valueFrom = rarely(() =>
    struct({
      ...each(
        "configMapKeyRef secretKeyRef",
        struct({ name: text, key: text, optional: flag }, { key: "" }).optional(),
      ),
      fieldRef: struct({ apiVersion: text, fieldPath: text }, { apiVersion: "v1", fieldPath: "" }).optional(),
      ...each("resourceFieldRef fileKeyRef", opaque),
    }),
  );
  return listOf(struct({ name: text, value: text, valueFrom }, { name: "" }));
}

export const resources = lazily(() => {
  const { resourceList, opaques } = fields();
  return struct({ limits: resourceList, requests: resourceList, claims: opaques });
});

export const container = lazily(() => {
  const { text, texts, flag, int32, int32s, opaque, opaques } = fields();
  return struct(
    {
      ...each("name image", text),
      ...each("command args", texts),
      ports: rarely(() =>
        listOf(
          struct(
            { name: text, ...each("containerPort hostPort", int32), ...each("hostIP protocol", text) },
            { containerPort: 0, hostPort: undefined, protocol: "TCP" },
          ),
        ),
      ),
      env: rarely(env),
      envFrom: rarely(() => {
        const reference = struct({ name: text, optional: flag }).optional();
        return listOf(struct({ prefix: text, configMapRef: reference, secretRef: reference }));
      }),
      resources: rarely(resources),
      ...each("startupProbe livenessProbe readinessProbe", rarely(probe)),
      lifecycle: rarely(lifecycle),
      restartPolicy: text,
      restartPolicyRules: rarely(() => {
        const exitCodes = struct({ operator: text, values: int32s }, { operator: "" }).optional();
        return listOf(struct({ action: text, exitCodes }, { action: "" }));
      }),
      volumeMounts: rarely(() =>
        listOf(
          struct(
            {
              ...each("name mountPath subPath subPathExpr mountPropagation recursiveReadOnly", text),
              readOnly: flag,
              bindMountOptions: texts,
            },
            { name: "", mountPath: "", readOnly: undefined },
          ),
        ),
      ),
      ...each("volumeDevices resizePolicy", opaques),
      ...each("imagePullPolicy workingDir terminationMessagePath terminationMessagePolicy", text),
      securityContext: opaque,
      ...each("stdin stdinOnce tty", flag),
    },
    {
      name: "",
      image: "",
      resources: {},
      terminationMessagePath: "/dev/termination-log",
      terminationMessagePolicy: "File",
    },
  );
});
