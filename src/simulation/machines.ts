import type { Cluster } from "../apiserver/cluster";
import { InputError, LimitError, UsageError } from "../errors";
import type { Host } from "../host/host";
import type { Site } from "../host/site";
import { Machine } from "../kubelet/machine";
import { LIMITS } from "../limits";
import { decode, validate } from "../objects/decode";
import { didYouMean } from "../objects/hints";
import { show } from "../objects/manifest-error";
import type { Draft, Node } from "../objects/types";
import type { RuntimeAdapter } from "../runtime/adapter";
import { rulesFor } from "../versions/rules";
import { kubeletConfig, noteIgnoredSettings, runtimeOf, withDefaults } from "./configure";
import type { NodeOptions } from "./options";
import type { Settings } from "./options-schema";

const DEFAULT_MAX_PODS = 110;

/** The cluster's nodes, and the API's watches on their kubelets' behalf. */
export class Machines {
  readonly #byName = new Map<string, Machine>();
  readonly #cluster: Cluster;
  #probeWorkers = 0;

  /** @param timersBeganAt Pins the phase of each kubelet's heartbeats. */
  constructor(
    private readonly site: Site,
    private readonly settings: Settings,
    private readonly runtime: RuntimeAdapter,
    private readonly timersBeganAt: number | undefined,
  ) {
    const { api, clock, trace } = (this.#cluster = site.cluster);
    api.pods.watch((previous, pod) => {
      const kubelet = this.#byName.get((pod ?? previous)?.spec.nodeName ?? "")?.kubelet;
      if (pod) kubelet?.podChanged(pod);
      else if (previous) kubelet?.podRemoved(previous.metadata.uid);
    });
    api.nodes.watch((_, node) => {
      if (!node) return;
      const { name } = node.metadata;
      if (this.#byName.has(name)) return this.#byName.get(name)?.kubelet?.nodeStatus.nodeChanged(node);
      // A Node that the user applies stands for a machine that joins the cluster.
      const { kubelet } = this.#add(name, {});
      clock.after(0, () => kubelet?.context.scope.alive && !kubelet.context.host.partitioned && kubelet.connect());
    });
    trace.onProbesShown = () => {
      for (const { kubelet } of this.#byName.values())
        for (const { managed } of kubelet?.workers.values() ?? []) managed.prober.resumeEchoes();
    };

    const { nodes = 1 } = settings;
    const count = typeof nodes === "number" ? nodes : nodes.length;
    if (count > LIMITS.nodes)
      throw new LimitError(`options.nodes is ${count}, and the simulator's limit is ${LIMITS.nodes}`);
    for (let index = 0; index < count; index++) {
      const options = (typeof nodes === "number" ? undefined : nodes[index]) ?? {};
      const { name = `node-${index + 1}` } = options;
      if (this.#byName.has(name))
        throw new InputError(`options.nodes[${index}].name`, `there are two nodes named "${name}"`);
      this.#add(name, options).kubelet?.connect();
    }
  }

  /** Takes `node-1` or `node/node-1`. */
  get(node: unknown): Machine {
    const name = typeof node === "string" ? node.replace(/^(no|nodes?)\//, "") : "";
    const machine = this.#byName.get(name);
    if (machine) return machine;
    const names = [...this.#byName.keys()];
    const hint =
      (names.length > 5 && didYouMean(name, names)) ||
      `The nodes are: ${names.slice(0, 5).join(", ")}${names.length > 5 ? ", …" : "."}`;
    throw new UsageError(`There is no node ${show(node)}. ${hint}`);
  }

  #add(name: string, options: NodeOptions<number>): Machine {
    const { site, settings } = this;
    const kubelet = withDefaults(settings.kubelet ?? {}, options.kubelet);
    const featureGates = options.kubelet?.featureGates && {
      ...settings.kubelet?.featureGates,
      ...options.kubelet.featureGates,
    };
    const rules = featureGates
      ? rulesFor({ kubernetesVersion: site.kubernetesVersion, featureGates, rules: settings.rules })
      : this.#cluster.rules;
    noteIgnoredSettings(this.#cluster, kubelet, rules);

    const host = site.addHost(name, options.runtime ? runtimeOf(options.runtime) : this.runtime);
    const registration = this.#registration(host, options, kubelet.maxPods || DEFAULT_MAX_PODS);
    const setup = {
      host,
      rules,
      registration,
      config: kubeletConfig(kubelet, rules),
      nextProbeRank: this.#nextProbeRank,
    };
    const machine = new Machine(setup, this.timersBeganAt);
    this.#byName.set(name, machine);
    return machine;
  }

  readonly #nextProbeRank = (): number => this.#probeWorkers++;

  #registration({ name, ip, runtime: { adapter } }: Host, options: NodeOptions<number>, maxPods: number): Draft<Node> {
    const allocatable = { pods: String(maxPods), ...options.allocatable };
    const labels = {
      "kubernetes.io/arch": "amd64",
      "kubernetes.io/hostname": name,
      "kubernetes.io/os": "linux",
      ...options.labels,
    };
    const node = {
      apiVersion: "v1",
      kind: "Node",
      metadata: { name, labels },
      spec: { taints: options.taints, unschedulable: options.unschedulable || undefined },
      status: {
        capacity: allocatable,
        allocatable,
        addresses: [{ type: "InternalIP", address: ip }],
        nodeInfo: {
          kubeletVersion: this.site.kubernetesVersion.replace(/^v?/, "v"),
          containerRuntimeVersion: `${adapter.name}://${adapter.version ?? ""}`,
        },
      },
    };
    if (Object.keys(options).length === 0) return node;
    const draft = decode(node, this.#cluster.rules);
    validate(draft, this.#cluster.rules);
    return draft as Draft<Node>;
  }
}
