// The manifests of a made-up company, for `check`. Each trait is drawn on its own, so no two apps are likely to be alike.
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { stringify } from "yaml";

const TEAMS = ["shop", "search", "payments", "identity", "media", "data", "platform", "support"];

const generator = xoroshiro128plus(1);
const oneOf = <T>(...choices: T[]): T => choices[uniformInt(generator, 0, choices.length - 1)]!;
const chance = (percent: number) => uniformInt(generator, 1, 100) <= percent;
const sometimes = <T>(percent: number, value: T) => (chance(percent) ? value : undefined);
const shell = (script: string) => ["/bin/sh", "-c", script];

interface App {
  readonly name: string;
  readonly namespace: string;
  readonly port: number;
}

const labelsOf = ({ name, namespace }: App) => ({ "app.kubernetes.io/name": name, team: namespace });
const selectorOf = ({ name }: App) => ({ matchLabels: { "app.kubernetes.io/name": name } });

function object(apiVersion: string, kind: string, app: App, fields: object) {
  return { apiVersion, kind, metadata: { name: app.name, namespace: app.namespace, labels: labelsOf(app) }, ...fields };
}

function probe({ port }: App, path: string) {
  const http = { httpGet: { path, port: "http" } };
  const exec = { exec: { command: oneOf(["/bin/healthcheck"], shell(`curl -fs localhost:${port}${path}`)) } };
  return {
    ...oneOf<object>(http, http, http, http, http, { tcpSocket: { port } }, { grpc: { port } }, exec),
    initialDelaySeconds: oneOf(undefined, undefined, 5, 10, 15, 30),
    periodSeconds: oneOf(undefined, 5, 10, 15, 30),
    timeoutSeconds: oneOf(undefined, 2, 5),
    failureThreshold: oneOf(undefined, 3, 5),
  };
}

function container(app: App) {
  const { name, namespace } = app;
  return {
    name: "app",
    image: `registry.example.com/${namespace}/${name}:1.${oneOf(0, 4, 12, 27)}.${oneOf(0, 1, 3)}`,
    command: sometimes(40, oneOf([`/bin/${name}`], shell(`exec /bin/${name}`), shell(`/bin/prepare && /bin/${name}`))),
    env: [
      { name: "LOG_LEVEL", value: oneOf("info", "warn") },
      { name: "POD_NAME", valueFrom: { fieldRef: { fieldPath: "metadata.name" } } },
    ],
    resources: {
      requests: { cpu: oneOf("50m", "100m", "500m"), memory: oneOf("64Mi", "256Mi") },
      limits: { memory: oneOf("256Mi", "1Gi") },
    },
  };
}

function server(app: App) {
  const preStop = oneOf<object>(
    { sleep: { seconds: oneOf(5, 10) } },
    { exec: { command: shell(`sleep ${oneOf(5, 15)}`) } },
  );
  return {
    ...container(app),
    ports: [{ name: "http", containerPort: app.port }],
    readinessProbe: sometimes(85, probe(app, "/ready")),
    livenessProbe: sometimes(70, probe(app, "/healthz")),
    startupProbe: sometimes(15, { ...probe(app, "/healthz"), failureThreshold: 30 }),
    lifecycle: sometimes(30, { preStop }),
  };
}

function podTemplate(app: App, main: object, spec: object) {
  return { metadata: { labels: labelsOf(app) }, spec: { containers: [main], ...spec } };
}

/** A pod template, and the ConfigMap that it may mount. */
function serverPods(app: App) {
  const hasConfig = chance(40);
  const main = { ...server(app), volumeMounts: hasConfig ? [{ name: "config", mountPath: "/etc/app" }] : undefined };
  const exporter = { name: "exporter", image: "exporter:0.15", ports: [{ name: "metrics", containerPort: 9100 }] };
  const apart = { topologyKey: "kubernetes.io/hostname", labelSelector: selectorOf(app) };
  const template = podTemplate(app, main, {
    containers: chance(15) ? [main, exporter] : [main],
    initContainers: sometimes(15, [{ name: "migrate", image: main.image, command: ["/bin/migrate"] }]),
    terminationGracePeriodSeconds: oneOf(undefined, undefined, 10, 45, 60, 120),
    volumes: hasConfig ? [{ name: "config", configMap: { name: app.name } }] : undefined,
    affinity: sometimes(20, {
      podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 100, podAffinityTerm: apart }] },
    }),
  });
  const config = object("v1", "ConfigMap", app, { data: { "app.conf": `port = ${app.port}\n` } });
  return { template, configs: hasConfig ? [config] : [] };
}

function service(app: App, spec: object = {}) {
  const ports = [{ name: "http", port: 80, targetPort: "http" }];
  return object("v1", "Service", app, { spec: { selector: selectorOf(app).matchLabels, ports, ...spec } });
}

function budget(app: App) {
  const limit = oneOf<object>({ maxUnavailable: 1 }, { maxUnavailable: "25%" }, { minAvailable: 1 });
  return object("policy/v1", "PodDisruptionBudget", app, { spec: { selector: selectorOf(app), ...limit } });
}

function autoscaler(app: App) {
  const scaleTargetRef = { apiVersion: "apps/v1", kind: "Deployment", name: app.name };
  const spec = { scaleTargetRef, minReplicas: oneOf(2, 3), maxReplicas: 20 };
  return object("autoscaling/v2", "HorizontalPodAutoscaler", app, { spec });
}

function deployment(app: App) {
  const { template, configs } = serverPods(app);
  const isAutoscaled = chance(15);
  const replicas = isAutoscaled ? undefined : oneOf(1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 5, oneOf(6, 8, 10));
  const careful = { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } };
  const strategy = sometimes(30, oneOf<object>(careful, careful, { type: "Recreate" }));
  return [
    object("apps/v1", "Deployment", app, { spec: { replicas, strategy, selector: selectorOf(app), template } }),
    ...configs,
    ...(chance(85) ? [service(app)] : []),
    ...(chance(replicas === 1 ? 5 : 40) ? [budget(app)] : []),
    ...(isAutoscaled ? [autoscaler(app)] : []),
  ];
}

function statefulSet(app: App) {
  const { template, configs } = serverPods(app);
  const claim = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "10Gi" } } };
  const spec = {
    replicas: oneOf(1, 3, 3, 5),
    serviceName: app.name,
    podManagementPolicy: sometimes(30, "Parallel"),
    selector: selectorOf(app),
    template,
    volumeClaimTemplates: sometimes(80, [{ metadata: { name: "data" }, spec: claim }]),
  };
  return [
    object("apps/v1", "StatefulSet", app, { spec }),
    ...configs,
    service(app, { clusterIP: "None" }),
    ...(chance(50) ? [budget(app)] : []),
  ];
}

function daemonSet(app: App) {
  const { template, configs } = serverPods(app);
  return [object("apps/v1", "DaemonSet", app, { spec: { selector: selectorOf(app), template } }), ...configs];
}

function jobSpec(app: App) {
  return {
    backoffLimit: oneOf(undefined, 0, 3),
    activeDeadlineSeconds: sometimes(40, oneOf(300, 3600)),
    template: podTemplate(app, container(app), { restartPolicy: oneOf("Never", "OnFailure") }),
  };
}

function job(app: App) {
  return [object("batch/v1", "Job", app, { spec: jobSpec(app) })];
}

function cronJob(app: App) {
  const schedule = oneOf("*/15 * * * *", "@hourly", "30 2 * * *");
  return [object("batch/v1", "CronJob", app, { spec: { schedule, jobTemplate: { spec: jobSpec(app) } } })];
}

/** Of each 20 apps. */
const KINDS = [
  ...Array<typeof deployment>(14).fill(deployment),
  statefulSet,
  statefulSet,
  daemonSet,
  job,
  cronJob,
  cronJob,
];

/** A YAML file for each app, with one workload and the objects that go with it. */
export function fleet(apps: number): { name: string; text: string }[] {
  return Array.from({ length: apps }, (_, index) => {
    const app = { name: `app-${index}`, namespace: oneOf(...TEAMS), port: oneOf(3000, 8000, 8080, 9000) };
    const documents = KINDS[index % KINDS.length]!(app).map((each) =>
      stringify(each, { aliasDuplicateObjects: false }),
    );
    return { name: `${app.namespace}-${app.name}.yaml`, text: documents.join("---\n") };
  });
}
