import type * as k8s from "../types";
import {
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
} from "./fields";
import { ifAbsent, ifZero, omitZero, orEmpty, required, setElsewhere } from "./presence";
import { each, listOf, openStruct, struct, unread } from "./struct";

const exec = struct<k8s.ExecAction>({ command: ifZero(texts, []) });
const tcpSocket = struct<k8s.TcpSocketAction>({ port: ifZero(intOrString, 0), host: text });
const httpGet = struct<k8s.HttpGetAction>({
  path: ifZero(text, "/"),
  port: ifZero(intOrString, 0),
  host: text,
  scheme: ifZero(text, "HTTP"),
  ...unread("protocol", text),
  httpHeaders: listOf(struct({ name: textOrEmpty, value: textOrEmpty })),
});

const probe = struct<k8s.Probe>({
  exec,
  httpGet,
  tcpSocket,
  grpc: struct({ port: ifZero(int32, 0), service: textOrEmpty, ...unread("mode", text) }),
  initialDelaySeconds: omitZero(int32),
  timeoutSeconds: ifZero(int32, 1),
  periodSeconds: ifZero(int32, 10),
  successThreshold: ifZero(int32, 1),
  failureThreshold: ifZero(int32, 3),
  terminationGracePeriodSeconds: int64,
});

const hook = struct<k8s.LifecycleHandler>({ exec, httpGet, tcpSocket, sleep: struct({ seconds: ifZero(int64, 0) }) });

const port = struct<k8s.ContainerPort>({
  name: text,
  containerPort: ifZero(int32, 0),
  hostPort: omitZero(int32),
  hostIP: text,
  protocol: ifZero(text, "TCP"),
});

const reference = struct<k8s.NamedReference>({ name: text, optional: flag });
const keyReference = struct<k8s.NamedReference & { key: string }>({ name: text, key: textOrEmpty, optional: flag });

const envVar = struct<k8s.EnvVar>({
  name: textOrEmpty,
  value: text,
  valueFrom: struct({
    ...each("configMapKeyRef secretKeyRef", keyReference),
    fieldRef: struct({ apiVersion: ifZero(text, "v1"), fieldPath: textOrEmpty }),
    ...each("resourceFieldRef fileKeyRef", opaque),
  }),
});

export const resources = struct<k8s.ResourceRequirements>({
  ...each("limits requests", resourceList),
  claims: opaques,
});

const exitCodes = struct<k8s.ExitCodeRequirement>({ operator: textOrEmpty, values: int32s });

const volumeMount = struct<k8s.VolumeMount>({
  ...each("name mountPath", textOrEmpty),
  subPath: text,
  ...unread("subPathExpr mountPropagation recursiveReadOnly", text),
  readOnly: omitZero(flag),
  ...unread("bindMountOptions", texts),
});

export const container = struct<k8s.Container>({
  ...each("name image", textOrEmpty),
  ...each("command args", texts),
  ports: listOf(port),
  env: listOf(envVar),
  envFrom: listOf(struct({ prefix: text, configMapRef: reference, secretRef: reference })),
  resources: ifZero(resources, {}),
  ...each("startupProbe livenessProbe readinessProbe", probe),
  lifecycle: struct({ postStart: hook, preStop: hook, stopSignal: text }),
  restartPolicy: text,
  restartPolicyRules: listOf(struct({ action: textOrEmpty, exitCodes: setElsewhere(exitCodes) })),
  volumeMounts: listOf(volumeMount),
  ...unread("volumeDevices resizePolicy", opaques),
  imagePullPolicy: setElsewhere(text),
  ...unread("workingDir", text),
  ...unread("terminationMessagePath", ifZero(text, "/dev/termination-log")),
  ...unread("terminationMessagePolicy", ifZero(text, "File")),
  securityContext: opaque,
  stdin: flag,
  ...unread("stdinOnce", flag),
  tty: flag,
});

const state = openStruct<k8s.ContainerState>({
  waiting: openStruct({ reason: text, message: text }),
  running: openStruct({ startedAt: setElsewhere(time) }),
  terminated: openStruct({
    exitCode: ifAbsent(int32, 0),
    signal: int32,
    ...each("reason message", text),
    ...each("startedAt finishedAt", time),
    containerID: text,
  }),
});

export const containerStatus = openStruct<k8s.ContainerStatus>({
  name: required(text),
  state: orEmpty(state),
  lastState: orEmpty(state),
  ready: ifAbsent(flag, false),
  started: flag,
  restartCount: ifAbsent(int32, 0),
  image: textOrEmpty,
  ...each("imageID containerID stopSignal", text),
});
