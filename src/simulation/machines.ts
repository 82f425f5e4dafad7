import type { Cluster } from "../apiserver/cluster";
import { InputError, LimitError, UsageError } from "../errors";
import type { Host } from "../host/host";
import type { Hosts } from "../host/hosts";
import { DEFAULT_LATENCIES, type Latencies } from "../host/latencies";
import { KubeletClient, type Watchers } from "../kubelet/client";
import type { KubeletStart } from "../kubelet/kubelet";
import { Machine } from "../kubelet/machine";
import { registrationOf } from "../kubelet/registration";
import { SharedConditions } from "../kubelet/status/shared-conditions";
import { LIMITS } from "../limits";
import { didYouMean } from "../objects/hints";
import { groupKindOf } from "../objects/kinds";
import { show } from "../objects/manifest-error";
import { copyData } from "../objects/plain";
import type { Draft, Node, ResourceList, Taint } from "../objects/types";
import type { RuntimeAdapter } from "../runtime/adapter";
import { rulesFor } from "../versions/rules";
import { kubeletConfig, noteIgnoredSettings, runtimeOf, withDefaults } from "./configure";
import type { NodeOptions } from "./options";
import type { Settings } from "./options-schema";

const DEFAULT_MAX_PODS = 110;

/** The machine behind each node. */
export class Machines {
  readonly #byName = new Map<string, Machine>();
  readonly #cluster: Cluster;
  readonly #latencies: Latencies;
  readonly #conditions: SharedConditions;
  #probeWorkers = 0;

  /** @param timersBeganAt Pins the phase of each kubelet's heartbeats. */
  constructor(
    private readonly hosts: Hosts,
    private readonly settings: Settings,
    private readonly runtime: RuntimeAdapter,
    timersBeganAt: number | undefined,
  ) {
    const { api, clock, trace } = (this.#cluster = hosts.cluster);
    this.#latencies = withDefaults(DEFAULT_LATENCIES, settings.latencies);
    this.#conditions = new SharedConditions(this.#cluster.timestamps);
    const beforeTheStart = { at: -Infinity, timersBeganAt };
    // A Node that the user applies stands for a machine that joins the cluster, and so needs settings that work.
    api.addWebhook((object) => {
      const joins = groupKindOf(object) === "Node" && !this.#byName.has(object.metadata.name);
      if (joins) kubeletConfig(settings.kubelet ?? {}, this.#cluster.rules);
      return object;
    });
    api.nodes.watch((_, node) => {
      if (!node || this.#byName.has(node.metadata.name)) return;
      const machine = this.#add(
        node.metadata.name,
        {},
        clock.now > 0 ? { at: clock.now, timersBeganAt: clock.now } : beforeTheStart,
      );
      clock.after(0, () => machine.connect());
    });
    trace.onProbesShown = this.#resumeEchoes;

    const { nodes = 1 } = settings;
    const count = typeof nodes === "number" ? nodes : nodes.length;
    if (count > LIMITS.nodes)
      throw new LimitError(`options.nodes is ${count}, and the simulator's limit is ${LIMITS.nodes}`);
    for (let index = 0; index < count; index++) {
      const options = (typeof nodes === "number" ? undefined : nodes[index]) ?? {};
      const { name = `node-${index + 1}` } = options;
      if (this.#byName.has(name))
        throw new InputError(`options.nodes[${index}].name`, `there are two nodes named "${name}"`);
      this.#add(name, options, beforeTheStart).connect();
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

  #add(name: string, options: NodeOptions<number>, start: KubeletStart): Machine {
    const { hosts, settings } = this;
    const kubelet = withDefaults(settings.kubelet ?? {}, options.kubelet);
    const featureGates = options.kubelet?.featureGates && {
      ...settings.kubelet?.featureGates,
      ...options.kubelet.featureGates,
    };
    const rules = featureGates
      ? rulesFor({ kubernetesVersion: hosts.kubernetesVersion, featureGates, rules: settings.rules })
      : this.#cluster.rules;
    noteIgnoredSettings(this.#cluster, kubelet, rules);

    const host = hosts.add(name, options.runtime ? runtimeOf(options.runtime) : this.runtime);
    const registration = this.#registration(host, options, kubelet.maxPods || DEFAULT_MAX_PODS);
    const setup = {
      host,
      rules,
      registration,
      config: kubeletConfig(kubelet, rules),
      latencies: this.#latencies,
      newClient: (watchers: Watchers) => new KubeletClient(this.#cluster.api, name, watchers),
      conditions: this.#conditions,
      nextProbeRank: this.#nextProbeRank,
    };
    const machine = new Machine(setup, start);
    this.#byName.set(name, machine);
    return machine;
  }

  readonly #resumeEchoes = (): void => {
    for (const { kubelet } of this.#byName.values()) kubelet?.resumeEchoes();
  };

  readonly #nextProbeRank = (): number => this.#probeWorkers++;

  #registration(host: Host, options: NodeOptions<number>, maxPods: number): Draft<Node> {
    // A `V1Taint` has a Date where the API has text.
    const taints = options.taints && (copyData(options.taints) as Taint[]);
    const node = registrationOf(host, {
      kubernetesVersion: this.hosts.kubernetesVersion,
      labels: options.labels,
      allocatable: { pods: String(maxPods), ...options.allocatable } as ResourceList,
      spec: { taints, unschedulable: options.unschedulable || undefined },
    });
    if (Object.keys(options).length === 0) return node;
    return this.#cluster.api.review({ verb: "create", object: node }).draft as Draft<Node>;
  }
}
