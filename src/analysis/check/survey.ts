import type { Manifest } from "../../objects/read";
import { Simulation, worldOf } from "../../simulation/simulation";
import type { Rules } from "../../versions/rules";
import { describeError, type Omissions } from "./files";
import { Inventory, type Workload } from "./inventory";
import type { CheckSettings } from "./report";
import type { CheckOptions } from "./trial";
import { checkWorkload, type CheckedWorkload } from "./workload";

export interface TriedWorkload extends CheckedWorkload {
  readonly workload: Workload;
}

export type OnProgress = (workload: string, done: number, total: number) => void;

/** The manifests as one cluster takes them. What it refuses, or cannot try, goes to the omissions. */
export class Survey {
  readonly settings: CheckSettings;
  readonly inventory: Inventory;
  readonly rules: Rules;

  constructor(
    readonly manifests: readonly Manifest[],
    readonly options: CheckOptions,
    private readonly omissions: Omissions = { skipped: [], errors: [] },
  ) {
    const { kubernetesVersion, runtime, namespace, rules, nodes } = options;
    const server = new Simulation({ kubernetesVersion, runtime, namespace, rules });
    this.settings = { kubernetesVersion: server.settings.kubernetesVersion, runtime: server.settings.runtime, nodes };
    this.rules = worldOf(server).cluster.rules;
    this.inventory = new Inventory(manifests, worldOf(server).applier, omissions);
  }

  try(workload: Workload): TriedWorkload | undefined {
    try {
      return { workload, ...checkWorkload(workload, this.inventory, this.options) };
    } catch (error) {
      const { message, ...place } = describeError(error, workload.source.file);
      this.omissions.errors.push({ ...place, message: `${message} (while checking ${workload.ref})` });
      return undefined;
    }
  }

  tryAll(onProgress?: OnProgress): TriedWorkload[] {
    return this.inventory.workloads.flatMap((workload, index, all) => {
      onProgress?.(workload.ref, index, all.length);
      return this.try(workload) ?? [];
    });
  }
}
