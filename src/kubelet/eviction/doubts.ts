// What cannot be known of a node's memory and disk, since a process uses only what its behaviour declares.
import type { Sandbox } from "../../host/sandbox";
import type { UsedResource } from "../../process/usage";
import { RESOURCE_NAMES } from "./thresholds";

const EXAMPLES = { memory: 'memory: "100Mi"', disk: 'disk: "100Mi"' } as const;

/** Its place in the order of eviction rests on that. */
export function guessNoUse(sandbox: Sandbox, resource: UsedResource): void {
  for (const { spec } of sandbox.running) {
    if (spec.program.declared[resource] !== undefined) continue;
    const message = `Its node ran low on ${RESOURCE_NAMES[resource]}, and it is taken to use none.`;
    sandbox.guessesAbout(spec.container)("memory", () => [message, EXAMPLES[resource]], resource);
  }
}

/** On a node with a bound, where other processes declare their use. */
export function noteNoUse(sandbox: Sandbox, resource: UsedResource): void {
  for (const { spec } of sandbox.running) {
    if (spec.program.declared[resource] !== undefined) continue;
    const message = `It is taken to use no ${RESOURCE_NAMES[resource]}, so its node may really run low sooner.`;
    sandbox.guessesAbout(spec.container)("usage", () => [message, EXAMPLES[resource]], resource);
  }
}

/** On a node with no bound. */
export function noteUnboundedUse(sandbox: Sandbox, resource: UsedResource): void {
  const name = RESOURCE_NAMES[resource];
  for (const { spec, resources } of sandbox.running) {
    const limit = resources.limits?.[name] ?? sandbox.allocated.resources?.limits?.[name];
    if (spec.program.declared[resource] === undefined || limit !== undefined) continue;
    sandbox.assume("usage", { container: spec.container.name, part: resource }, () => ({
      message: `It has no ${name} limit, and its node states no allocatable ${name}, so nothing bounds its use.`,
      declare: `new Simulation({ nodes: [{ allocatable: { "${name}": "8Gi" } }] })`,
    }));
  }
}
