import {
  choice,
  flag,
  int32,
  int32s,
  int64,
  intOrString,
  opaque,
  opaques,
  resourceList,
  text,
  textOrEmpty,
  texts,
  time,
  timeOrNull,
} from "./fields";
import {
  alsoReading,
  each,
  ifAbsent,
  ifZero,
  listOf,
  maybe,
  omitZero,
  openStruct,
  orEmpty,
  required,
  setElsewhere,
  struct,
  unread,
  type TypeOf,
} from "./struct";

export type RestartPolicy = "Always" | "OnFailure" | "Never";
export const protocol = choice<"TCP" | "UDP" | "SCTP">("TCP");
export const exitCodeOperator = choice<"In" | "NotIn">("");

const exec = struct({ command: ifZero(texts, []) });
export interface ExecAction extends TypeOf<typeof exec> {}

const httpGet = struct({
  path: ifZero(text, "/"),
  port: ifZero(intOrString, 0),
  host: text,
  scheme: choice<"HTTP" | "HTTPS">("HTTP"),
  ...unread("protocol", text),
  httpHeaders: listOf(struct({ name: textOrEmpty, value: textOrEmpty })),
});
export interface HttpGetAction extends TypeOf<typeof httpGet> {}

const actions = {
  exec: maybe<ExecAction>(exec),
  httpGet: maybe<HttpGetAction>(httpGet),
  tcpSocket: struct({ port: ifZero(intOrString, 0), host: text }),
};

const probe = struct({
  ...actions,
  grpc: struct({ port: ifZero(int32, 0), service: textOrEmpty, ...unread("mode", text) }),
  initialDelaySeconds: omitZero(int32),
  timeoutSeconds: ifZero(int32, 1),
  periodSeconds: ifZero(int32, 10),
  successThreshold: ifZero(int32, 1),
  failureThreshold: ifZero(int32, 3),
  terminationGracePeriodSeconds: int64,
});
export interface Probe extends TypeOf<typeof probe> {}

const handler = struct({ ...actions, sleep: struct({ seconds: ifZero(int64, 0) }) });
export interface LifecycleHandler extends TypeOf<typeof handler> {}

const lifecycle = struct({ ...each("postStart preStop", maybe<LifecycleHandler>(handler)), stopSignal: text });
export interface Lifecycle extends TypeOf<typeof lifecycle> {}

const port = struct({ name: text, containerPort: ifZero(int32, 0), hostPort: omitZero(int32), hostIP: text, protocol });
export interface ContainerPort extends TypeOf<typeof port> {}

const reference = struct({ name: text, optional: flag });
export interface NamedReference extends TypeOf<typeof reference> {}

const valueFrom = struct({
  ...each("configMapKeyRef secretKeyRef", struct({ name: text, key: textOrEmpty, optional: flag })),
  fieldRef: struct({ apiVersion: ifZero(text, "v1"), fieldPath: textOrEmpty }),
  resourceFieldRef: alsoReading(opaque, { resource: text }),
  fileKeyRef: opaque,
});

export const resources = struct({ ...each("limits requests", resourceList), claims: opaques });
export interface ResourceRequirements extends TypeOf<typeof resources> {}

const restartRule = struct({
  action: choice<"Restart" | "RestartAllContainers">(""),
  exitCodes: setElsewhere(struct({ operator: exitCodeOperator, values: int32s })),
});

const volumeMount = struct({
  ...each("name mountPath", textOrEmpty),
  subPath: text,
  ...unread("subPathExpr mountPropagation", text),
  recursiveReadOnly: text,
  readOnly: omitZero(flag),
  ...unread("bindMountOptions", texts),
});

export const container = struct({
  ...each("name image", textOrEmpty),
  ...each("command args", texts),
  ports: listOf<ContainerPort>(port),
  env: listOf(struct({ name: textOrEmpty, value: text, valueFrom })),
  envFrom: listOf(struct({ prefix: text, ...each("configMapRef secretRef", maybe<NamedReference>(reference)) })),
  resources: ifZero<ResourceRequirements>(resources, {}),
  ...each("startupProbe livenessProbe readinessProbe", maybe<Probe>(probe)),
  lifecycle: maybe<Lifecycle>(lifecycle),
  restartPolicy: choice<RestartPolicy>(),
  restartPolicyRules: listOf(restartRule),
  volumeMounts: listOf(volumeMount),
  ...unread("volumeDevices", opaques),
  resizePolicy: listOf(struct({ resourceName: textOrEmpty, restartPolicy: textOrEmpty })),
  imagePullPolicy: setElsewhere(choice<"Always" | "IfNotPresent" | "Never">()),
  ...unread("workingDir", text),
  terminationMessagePath: ifZero(text, "/dev/termination-log"),
  terminationMessagePolicy: choice<"File" | "FallbackToLogsOnError">("File"),
  securityContext: alsoReading(opaque, { runAsNonRoot: flag, runAsUser: int64 }),
  stdin: flag,
  ...unread("stdinOnce", flag),
  tty: flag,
});
export interface Container extends TypeOf<typeof container> {}

const state = openStruct({
  waiting: openStruct({ reason: text, message: text }),
  running: openStruct({ startedAt: setElsewhere(time) }),
  terminated: openStruct({
    exitCode: ifAbsent(int32, 0),
    signal: int32,
    ...each("reason message", text),
    ...each("startedAt finishedAt", timeOrNull),
    containerID: text,
  }),
});
/** At most one of the three is set. */
export interface ContainerState extends TypeOf<typeof state> {}

export const containerStatus = openStruct({
  name: required(text),
  ...each("state lastState", orEmpty<ContainerState>(state)),
  ready: ifAbsent(flag, false),
  started: flag,
  restartCount: ifAbsent(int32, 0),
  image: textOrEmpty,
  imageID: textOrEmpty,
  ...each("containerID stopSignal", text),
  allocatedResources: resourceList,
  resources: maybe<ResourceRequirements>(resources),
  volumeMounts: listOf(openStruct({ ...each("name mountPath", textOrEmpty), readOnly: flag, recursiveReadOnly: text })),
});
export interface ContainerStatus extends TypeOf<typeof containerStatus> {}
