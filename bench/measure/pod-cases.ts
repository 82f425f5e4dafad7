// Scenarios for the lab in which the boot time, and the cause of each restart, are known.

interface Case {
  readonly name: string;
  readonly container: object;
  readonly behavior: object;
  /** In milliseconds. */
  readonly boot?: number;
  readonly cause?: string;
}

const http = (settings: object) => ({ httpGet: { path: "/healthz", port: 8080 }, ...settings });
const tcp = (settings: object) => ({ tcpSocket: { port: 8080 }, ...settings });
const exec = (settings: object) => ({ exec: { command: ["/bin/check"] }, ...settings });

const PROBES = [
  { readinessProbe: http({ periodSeconds: 1 }) },
  { readinessProbe: http({ periodSeconds: 2 }) },
  { readinessProbe: http({ periodSeconds: 5 }) },
  { readinessProbe: http({ periodSeconds: 10 }) },
  { readinessProbe: tcp({ periodSeconds: 3, initialDelaySeconds: 8 }) },
  { readinessProbe: exec({ periodSeconds: 4 }) },
  { readinessProbe: http({ periodSeconds: 2, successThreshold: 3 }) },
  { startupProbe: http({ periodSeconds: 3, failureThreshold: 20 }) },
  { startupProbe: http({ periodSeconds: 5, failureThreshold: 10 }), readinessProbe: http({ periodSeconds: 7 }) },
  { readinessProbe: http({ periodSeconds: 3 }), livenessProbe: http({ initialDelaySeconds: 30 }) },
];

/** Each set of probes with a quick, a middling and a slow boot. */
const BOOTS: Case[] = Array.from({ length: 30 }, (_, index) => {
  const boot = Math.floor(index / PROBES.length) * 9000 + ((index * 2713) % 8000);
  return { name: `boot-${index + 1}`, container: PROBES[index % PROBES.length]!, behavior: {}, boot };
});

const readiness = { readinessProbe: http({ periodSeconds: 2 }) };
const liveness = { livenessProbe: http({ periodSeconds: 3 }) };
const startup = { startupProbe: http({ periodSeconds: 2, failureThreshold: 4 }) };
const failsLater = (how: string) => ({ probes: { liveness: { [how]: [{ from: "15s" }] } } });

const RESTARTS: Case[] = [
  {
    name: "oom",
    container: { ...liveness, resources: { limits: { memory: "32Mi" } } },
    behavior: {
      memory: [
        { at: "0s", uses: "8Mi" },
        { at: "20s", uses: "64Mi" },
      ],
    },
    cause: "oom",
  },
  { name: "slow-killed", container: liveness, behavior: { onSigterm: "ignore" }, boot: 40_000, cause: "liveness" },
  {
    name: "slow-stopped",
    container: liveness,
    behavior: { onSigterm: { code: 143 } },
    boot: 40_000,
    cause: "liveness",
  },
  { name: "slow-clean", container: liveness, behavior: { onSigterm: { code: 0 } }, boot: 40_000, cause: "liveness" },
  { name: "slow-startup", container: startup, behavior: { onSigterm: "ignore" }, boot: 40_000, cause: "startup" },
  {
    name: "fails-later",
    container: liveness,
    behavior: { ...failsLater("failing"), onSigterm: "ignore" },
    cause: "liveness",
  },
  {
    name: "hangs-later",
    container: liveness,
    behavior: { ...failsLater("hanging"), onSigterm: { code: 1 } },
    cause: "liveness",
  },
  { name: "crash", container: readiness, behavior: { exit: { after: "4s", code: 1 } }, cause: "exit" },
  { name: "crash-probed", container: liveness, behavior: { exit: { after: "2s", code: 2 } }, cause: "exit" },
  { name: "crash-late", container: liveness, behavior: { exit: { after: "20s", code: 1 } }, cause: "exit" },
  { name: "crash-137", container: liveness, behavior: { exit: { after: "25s", code: 137 } }, cause: "exit" },
  { name: "finishes", container: {}, behavior: { exit: { after: "3s", code: 0 } }, cause: "exit" },
  { name: "no-program", container: { command: ["serve"] }, behavior: { missingPrograms: ["serve"] }, cause: "start" },
  {
    name: "hook-fails",
    container: { lifecycle: { postStart: { exec: { command: ["/bin/warm"] } } } },
    behavior: { hooks: { postStart: { code: 1 } }, onSigterm: "ignore" },
    cause: "postStart",
  },
  {
    name: "crashed-once",
    container: readiness,
    behavior: { runs: [{ exit: { after: "3s", code: 1 } }] },
    boot: 6000,
    cause: "exit",
  },
  {
    name: "unready-later",
    container: readiness,
    behavior: { probes: { readiness: { failing: [{ from: "15s", to: "30s" }] } } },
    boot: 3000,
  },
];

export const CASES = [...BOOTS, ...RESTARTS];

export const podOf = ({ name, container }: Case) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name },
  spec: { terminationGracePeriodSeconds: 5, containers: [{ name: "app", image: `example/${name}:1`, ...container }] },
});

function scenarioOf(cases: Case[], until: string) {
  return {
    kubernetesVersion: "1.34.3",
    behaviors: cases.map(({ name, behavior, boot = 0 }) => ({
      match: { pod: name },
      listensAfter: `${boot}ms`,
      ...behavior,
    })),
    // One at a time, so that a small machine keeps up.
    steps: cases.map((each, index) => ({ at: `${index * 700}ms`, apply: [podOf(each)] })),
    until,
  };
}

export const SCENARIOS = { boots: scenarioOf(BOOTS, "65s"), restarts: scenarioOf(RESTARTS, "110s") };
