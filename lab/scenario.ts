import { z } from "zod";

// The part of the product's scenario format that the lab can act out. Every object is strict, so that a field which
// the product gains is refused until the lab learns it.

const duration = z.string();
const anyFields = z.record(z.string(), z.unknown());

type AllOptional<Shape extends z.ZodRawShape> = { -readonly [Key in keyof Shape]: z.ZodOptional<Shape[Key]> };

const some = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<AllOptional<Shape>, z.core.$strict> =>
  z.strictObject(shape).partial();

const spans = z.array(some({ from: duration, to: duration }));
const handler = { takes: duration, inChild: z.boolean(), leavesChild: duration };
const probe = some({ ...handler, failing: spans, hanging: spans });
const hook = some({ ...handler, code: z.number() });

/** Those that `programs/puppet.c` catches. */
const signal = z.enum(["SIGTERM", "SIGQUIT", "SIGINT", "SIGHUP", "SIGUSR1", "SIGUSR2", "SIGWINCH"]);
const reaction = z.union([
  z.literal("ignore"),
  some({ exitAfter: duration, code: z.number(), closesPort: z.boolean() }),
]);

const amount = z.union([z.string(), z.number()]);
const usage = z.union([amount, z.array(z.strictObject({ at: duration, uses: amount }))]);

const conduct = some({
  memory: usage,
  disk: usage,
  listensAfter: duration,
  exit: some({ after: duration, code: z.number(), oom: z.boolean() }),
  onSigterm: reaction,
  onSignal: z.partialRecord(signal, reaction),
  probes: some({ startup: probe, liveness: probe, readiness: probe }),
  hooks: some({ postStart: hook, preStop: hook }),
  imagePull: some({ fails: z.boolean() }),
});

/** As many as `programs/puppet.c` can open. */
const MOST_PORTS = 8;

const behavior = conduct.extend({
  match: some({ pod: z.string(), container: z.string(), image: z.string() }).optional(),
  runs: z.array(conduct).optional(),
  ports: z.array(z.number()).max(MOST_PORTS).optional(),
  missingPrograms: z.array(z.string()).optional(),
  imageUser: z.union([z.number(), z.string()]).optional(),
  entrypoint: z.array(z.string()).optional(),
  stopSignal: signal.optional(),
});

const manifest = z.looseObject({
  kind: z.string(),
  metadata: z.looseObject({
    name: z.string(),
    namespace: z.string().optional(),
    labels: z.record(z.string(), z.string()).optional(),
  }),
  spec: anyFields.optional(),
});

export const NODE_FAULTS = ["shutdown", "powerOff", "boot", "partition", "heal", "restartKubelet"] as const;
const nodeName = z.string();

const step = some({
  apply: z.array(manifest),
  namespace: z.string(),
  delete: z.string(),
  labels: z.record(z.string(), z.string()),
  gracePeriodSeconds: z.number(),
  cascade: z.enum(["background", "foreground", "orphan"]),
  evict: z.string(),
  resize: z.string(),
  patch: z.string(),
  with: anyFields,
  type: z.enum(["strategic", "merge"]),
  rolloutRestart: z.string(),
  drain: nodeName,
  shutdown: nodeName,
  powerOff: nodeName,
  boot: nodeName,
  partition: nodeName,
  heal: nodeName,
  restartKubelet: nodeName,
}).extend({ at: duration });

const node = some({
  labels: z.record(z.string(), z.string()),
  taints: z.array(anyFields),
  allocatable: z.record(z.string(), amount),
  unschedulable: z.boolean(),
}).extend({ name: nodeName });

/** The lab's disk is the machine's, which it must not fill. */
const thresholds = some({ "memory.available": z.string().regex(/^[^%]*$/, "a percentage") });
const kubelet = z.looseObject({
  featureGates: z.record(z.string(), z.boolean()).optional(),
  evictionHard: thresholds.optional(),
  evictionSoft: thresholds.optional(),
});

const runtimeName = z.enum(["containerd", "cri-o"]);

export const playable = z.strictObject({
  $schema: z.string().optional(),
  formatVersion: z.number().optional(),
  accept: z.array(z.string()).optional(),
  kubernetesVersion: z.string().regex(/^1\.\d+\.\d+$/),
  runtime: z
    .preprocess(
      (runtime) => (typeof runtime === "string" ? { name: runtime } : runtime),
      some({ version: z.string(), drainExecSyncIoTimeout: duration }).extend({ name: runtimeName }),
    )
    .default({ name: "containerd" }),
  kubelet: kubelet.default({}),
  controllerManager: anyFields.default({}),
  controllersUptime: duration.optional(),
  startTime: z.string().optional(),
  nodes: z.array(node).default([{ name: "node-1" }]),
  namespace: z.string().default("default"),
  assumeObjectsExist: z.boolean().default(true),
  manifests: z.array(manifest).default([]),
  behaviors: z.array(behavior).default([]),
  steps: z.array(step).default([]),
  until: duration,
});

export type Scenario = z.infer<typeof playable>;
export type Manifest = z.infer<typeof manifest>;
export type Step = z.infer<typeof step>;
export type Behavior = z.infer<typeof behavior>;
export type Signal = z.infer<typeof signal>;
export type Conduct = z.infer<typeof conduct>;
export type Amount = z.infer<typeof amount>;
export type Usage = z.infer<typeof usage>;
export type NodeSettings = z.infer<typeof node>;

/** What the scenarios that share a cluster agree on. */
export type Settings = Pick<
  Scenario,
  "kubernetesVersion" | "runtime" | "kubelet" | "controllerManager" | "controllersUptime" | "nodes"
>;

export function settingsOf(scenario: Scenario): Settings {
  const { kubernetesVersion, runtime, kubelet, controllerManager, controllersUptime, nodes } = scenario;
  return { kubernetesVersion, runtime, kubelet, controllerManager, controllersUptime, nodes };
}

/** There is one real kubelet, for node-1. If pods can go to another node too, then no node has a kubelet. */
export const hasKubelet = ({ nodes }: Pick<Settings, "nodes">): boolean =>
  nodes.slice(1).every(({ unschedulable }) => unschedulable);

export const minorOf = ({ kubernetesVersion }: Pick<Settings, "kubernetesVersion">): number =>
  Number(kubernetesVersion.split(".")[1]);

export const manifestsOf = ({ manifests, steps }: Scenario): Manifest[] => [
  ...manifests,
  ...steps.flatMap((one) => one.apply ?? []),
];
