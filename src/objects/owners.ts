import { DAY, MINUTE } from "../clock/duration";
import { controllerOf } from "./pod";
import { parseTime } from "./time";
import type { KubeObject } from "./types";

export interface Owner {
  readonly kind: string;
  readonly name: string;
}

/** Nearest first. A pod names only its own controller, but the names that Kubernetes makes give away the next. */
export function ownersOf({ metadata }: { readonly metadata: Partial<KubeObject["metadata"]> }): Owner[] {
  const owner = controllerOf({ metadata });
  // A static pod's mirror is owned by its node, as are the other static pods there.
  if (!owner || owner.kind === "Node") return [];
  const own = { kind: owner.kind, name: owner.name };
  const [, stem = "", suffix] = /^(.+)-(\w+)$/.exec(owner.name) ?? [];
  if (suffix && owner.kind === "ReplicaSet" && suffix === metadata.labels?.["pod-template-hash"])
    return [own, { kind: "Deployment", name: stem }];
  // A CronJob's suffix is the minute for which it was due.
  const sinceDue = parseTime(metadata.creationTimestamp ?? "") - Number(suffix) * MINUTE;
  return owner.kind === "Job" && Math.abs(sinceDue) < 30 * DAY ? [own, { kind: "CronJob", name: stem }] : [own];
}
