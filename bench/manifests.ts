// Times are milliseconds.
export const PROBE_PERIOD = 10_000;
export const WATCHED_FOR = 600_000;

const container = {
  name: "app",
  image: "app:1.0",
  readinessProbe: { httpGet: { path: "/", port: 8080 }, periodSeconds: PROBE_PERIOD / 1000 },
};

export const pod = (name: string, spec: object = {}) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name },
  spec: { containers: [structuredClone(container)], ...spec },
});

/** The pods that both simulators run. */
export const probedPods = Array.from({ length: 100 }, (_, index) => pod(`web-${index}`, { nodeName: "node-1" }));
export const PROBES = (probedPods.length * WATCHED_FOR) / PROBE_PERIOD;

export const deployment = (name: string, replicas: number) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name },
  spec: {
    replicas,
    selector: { matchLabels: { app: name } },
    template: { metadata: { labels: { app: name } }, spec: { containers: [container] } },
  },
});

export const hourlyCronJob = {
  apiVersion: "batch/v1",
  kind: "CronJob",
  metadata: { name: "report" },
  spec: {
    schedule: "@hourly",
    jobTemplate: {
      spec: { template: { spec: { restartPolicy: "Never", containers: [{ name: "app", image: "app" }] } } },
    },
  },
};
