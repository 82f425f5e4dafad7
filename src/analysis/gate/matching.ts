import { getField, isEqual } from "../../objects/plain";
import { allContainers } from "../../objects/pod";
import type { Manifest } from "../../objects/read";
import { lazily } from "../../objects/settings";
import type { KubeObject, Pod } from "../../objects/types";
import type { BehaviorMatch } from "../../process/behavior";
import { fits, type Placement } from "../../process/behaviors";
import { mayName } from "../check/behaviors";
import { groupBy } from "../check/group-by";
import type { Workload } from "../check/inventory";
import type { Finding } from "../check/report";
import type { Survey } from "../check/survey";
import { manifestFinder } from "./manifest-finder";

// What a `match` of `expect` or `ignore` fits. It is a behaviour's, but is judged by manifests and not by pods.

/** A finding, with the test of whether a `match` means it. */
export interface Raised {
  readonly finding: Finding;
  readonly fits: (match: BehaviorMatch) => boolean;
}

/** A name that one of its pods could have. */
export function podNameOf({ kind, name }: Workload): string {
  if (kind === "Pod") return name;
  if (kind === "StatefulSet") return `${name}-0`;
  return kind === "Deployment" || kind === "CronJob" ? `${name}-xxxxxxxxxx-xxxxx` : `${name}-xxxxx`;
}

/** @param only The one container that counts. */
export function fitsWorkload(match: BehaviorMatch | undefined, workload: Workload, only?: string): boolean {
  // A long list has an entry for each workload, and the name rules out nearly all of them.
  if (workload.formerOwners.length === 0 && !mayName(match?.workload, workload)) return false;
  const { kind, namespace, podLabels: labels, podSpec: spec, draft } = workload;
  const pod = { kind: "Pod", metadata: { name: podNameOf(workload), namespace, labels }, spec } as Pod;
  const owners = kind === "Pod" ? workload.formerOwners : [draft as KubeObject];
  return allContainers(spec)
    .filter(({ name }) => only === undefined || name === only)
    .some((container) => fits(match, { pod, owners, container }));
}

export function aboutWorkload(finding: Finding, workload: Workload): Raised {
  return { finding, fits: (match) => fitsWorkload(match, workload, finding.container) };
}

/** An entry of the behaviour file is meant by a `match` that repeats some or all of its own. */
export function aboutEntry(finding: Finding, own: BehaviorMatch = {}): Raised {
  const isRepeated = ([key, value]: [string, unknown]): boolean => isEqual(getField(own, key), value);
  return { finding, fits: (match) => Object.entries(match).every(isRepeated) };
}

/** An object of the input, as far as it has a name. */
interface Named {
  readonly kind: string;
  readonly metadata: KubeObject["metadata"];
}

function namedOf({ object }: Manifest, { options }: Survey): Named {
  const { name, namespace, labels } = (object.metadata ?? {}) as Partial<KubeObject["metadata"]>;
  const metadata = {
    name: String(name ?? ""),
    namespace: String(namespace || (options.namespace ?? "default")),
    labels,
  };
  return { kind: String(object.kind), metadata: metadata as KubeObject["metadata"] };
}

/** For an object with no pods, `workload` is its own name, and `labels` are its own. */
function fitsNamed(match: BehaviorMatch, named: Named): boolean {
  if (match.pod ?? match.container ?? match.image) return false;
  return fits(match, { pod: named, owners: [], container: {} } as unknown as Placement);
}

export function fitsAnyObject(match: BehaviorMatch, survey: Survey): boolean {
  return survey.manifests.some((manifest) => fitsNamed(match, namedOf(manifest, survey)));
}

/** Findings that no trial made. Each is about the object in which it lies, if there is one. */
export function aboutObjects(findings: readonly Finding[], survey: Survey): Raised[] {
  const byRef = groupBy(survey.inventory.workloads, ({ ref }): string | undefined => ref);
  const manifestAt = manifestFinder(survey.manifests);
  return findings.map((finding): Raised => {
    // Only an entry of `ignore` for the finding's rule asks.
    const subjects = lazily(() => {
      const namesakes =
        byRef.get(finding.workload)?.filter(({ namespace }) => namespace === (finding.namespace ?? namespace)) ?? [];
      const workload = namesakes.find(({ source }) => source.file === finding.file) ?? namesakes[0];
      const manifest = manifestAt(finding);
      return { workload, named: manifest && namedOf(manifest, survey) };
    });
    const fitsEither = (match: BehaviorMatch): boolean => {
      const { workload, named } = subjects();
      return Boolean(
        (workload && fitsWorkload(match, workload, finding.container)) || (named && fitsNamed(match, named)),
      );
    };
    return { finding, fits: fitsEither };
  });
}
