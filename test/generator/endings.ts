import type fc from "fast-check";
import { weighted } from "./choices";
import { cascade, namespaceDelete } from "./deletions";
import { indexedJob } from "./jobs";
import { finished, type GeneratedScenario } from "./parts";
import { fullDisk, leak, nodePressure, resize, resizeWithoutRoom } from "./resources";
import { companions, preemption, rivals, spread } from "./scheduling";
import { claimTemplates, sharedClaim } from "./volumes";

/** The first that has every field which these scenarios use. */
export const FIRST_MINOR_WITH_ENDINGS = 34;

/** Those that fill the node are the rarer, as each needs a cluster of its own in the lab. */
const ENDINGS = weighted(
  [8, leak],
  [4, fullDisk],
  [3, nodePressure],
  [6, resize],
  [2, resizeWithoutRoom],
  [3, preemption],
  [3, rivals],
  [3, companions],
  [3, spread],
  [4, sharedClaim],
  [3, claimTemplates],
  [5, cascade],
  [4, namespaceDelete],
  [7, indexedJob],
);

/** A pod is ended, or kept off its node, by something other than a plain delete or a probe. */
export const endingScenario = (kubernetesVersion: string): fc.Arbitrary<GeneratedScenario> =>
  ENDINGS.map((sketch) => finished(kubernetesVersion, sketch));
