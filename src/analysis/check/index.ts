import { locate } from "../../objects/source";
import type { BehaviorFile } from "../../simulation/behavior-file";
import { Simulation, worldOf } from "../../simulation/simulation";
import { checkBetweenObjects } from "./between-objects";
import { distinct } from "./distinct";
import { describeError, readFiles, type InputFile, type Omissions } from "./files";
import { Inventory } from "./inventory";
import type { CheckReport, Finding, WorkloadReport } from "./report";
import type { CheckOptions } from "./trial";
import { checkWorkload } from "./workload";

export type { InputFile } from "./files";
export type * from "./report";
export type { CheckOptions } from "./trial";

/** A misspelt name would otherwise leave the guesses in force unseen. */
function warnOfUnmatched({ behaviors, source }: BehaviorFile, matched: ReadonlySet<number>): Finding[] {
  return behaviors.flatMap(({ match }, index): Finding[] => {
    if (!match || matched.has(index)) return [];
    const evidence = `The behaviour with match ${JSON.stringify(match)} fits no container.`;
    const [place, fix] = [locate(source, [index, "match"]), "Fix its names, or remove it."];
    return [{ id: "behavior-unmatched", level: "warning", ...place, evidence, fix, guesses: [] }];
  });
}

/**
 * Puts each workload in the files through a start, a hang, a delete, a rollout and a drain.
 * Bad options throw. A bad file is reported, and the others are still checked.
 */
export function check(
  files: readonly InputFile[],
  options: CheckOptions = {},
  onProgress?: (workload: string, done: number, total: number) => void,
): CheckReport {
  const { kubernetesVersion, runtime, namespace, behaviors } = options;
  const server = new Simulation({ kubernetesVersion, runtime, namespace });
  const omissions: Omissions = { skipped: [], errors: [] };
  const manifests = readFiles(files, omissions);
  const inventory = new Inventory(manifests, worldOf(server).applier, omissions);
  if (manifests.length + omissions.errors.length === 0) omissions.errors.push({ message: "No manifest was found." });

  const workloads: WorkloadReport[] = [];
  const findings: Finding[] = [];
  const matched = new Set<number>();
  for (const [index, workload] of inventory.workloads.entries()) {
    onProgress?.(workload.ref, index, inventory.workloads.length);
    try {
      const checked = checkWorkload(workload, inventory, options);
      workloads.push(checked.report);
      findings.push(...checked.findings);
      for (const each of checked.matchedBehaviors) matched.add(each);
    } catch (error) {
      const { message, ...place } = describeError(error, workload.source.file);
      omissions.errors.push({ ...place, message: `${message} (while checking ${workload.ref})` });
    }
  }

  findings.push(...checkBetweenObjects(inventory));

  // One budget can block the drains of several workloads, and two trials can show the same fault of a probe.
  const keyOf = ({ id, file, line, container, workload }: Finding): string =>
    [id, file, line, container, id === "drain-blocked" ? "" : workload].join("/");
  const faults = findings.filter(({ level }) => level !== "note");
  return {
    settings: { kubernetesVersion: server.settings.kubernetesVersion, runtime: server.settings.runtime },
    workloads,
    findings: [...distinct(faults, keyOf), ...(behaviors ? warnOfUnmatched(behaviors, matched) : [])],
    notes: findings.filter(({ level }) => level === "note"),
    ...omissions,
  };
}
