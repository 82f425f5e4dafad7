// What cannot be known of a node's memory and disk, since a process uses only what its behaviour declares.
import type { Sandbox } from "../../host/sandbox";
import { getField } from "../../objects/plain";
import type { Volume } from "../../objects/types";
import type { UsedResource } from "../../process/usage";
import { RESOURCE_NAMES } from "./thresholds";

const EXAMPLES = { memory: 'memory: "100Mi"', disk: 'disk: "100Mi"' } as const;

/** Its place in the order of eviction rests on that. */
export function guessNoUse(sandbox: Sandbox, resource: UsedResource): void {
  for (const { spec } of sandbox.running) {
    if (spec.program.declared[resource] !== undefined) continue;
    const message = `Its node ran low on ${RESOURCE_NAMES[resource]}, and it is assumed to use none.`;
    sandbox.guessesAbout(spec.container)("memory", () => [message, EXAMPLES[resource]], resource);
  }
}

/** On a node with a bound, where other processes declare their use. */
export function noteNoUse(sandbox: Sandbox, resource: UsedResource): void {
  for (const { spec } of sandbox.running) {
    if (spec.program.declared[resource] !== undefined) continue;
    const message = `It is assumed to use no ${RESOURCE_NAMES[resource]}, so its node may really run low sooner.`;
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
      message: `It has no ${name} limit, and its node has no allocatable ${name} set, so nothing limits its use.`,
      declare: `new Simulation({ nodes: [{ allocatable: { "${name}": "8Gi" } }] })`,
    }));
  }
}

/** What filling an `emptyDir` would do, if it can end a process that declares this use. */
function dangerOf(volume: Volume | undefined, resource: UsedResource): string | undefined {
  const emptyDir = getField(volume, "emptyDir");
  const isInMemory = getField(emptyDir, "medium") === "Memory";
  if (resource === "memory") return isInMemory ? "Its files would count as memory, and survive a restart." : undefined;
  const hasLimit = getField(emptyDir, "sizeLimit") !== undefined;
  if (isInMemory) return "What is written there would count as memory, and not as disk.";
  return hasLimit ? "The pod would be evicted if the volume exceeded its sizeLimit." : undefined;
}

/** A behaviour cannot say what a process writes to a volume, and its author may have meant `disk` for that. */
export function noteEmptyDirs(sandbox: Sandbox): void {
  const { volumes } = sandbox.pod.spec;
  if (!volumes) return;
  for (const { spec } of sandbox.running) {
    const declared = (["memory", "disk"] as const).filter((each) => spec.program.declared[each] !== undefined);
    const written = spec.container.volumeMounts?.filter(({ readOnly }) => !readOnly) ?? [];
    for (const { name } of written) {
      const volume = volumes.find((each) => each.name === name);
      const [danger] = declared.flatMap((resource) => dangerOf(volume, resource) ?? []);
      if (!danger) continue;
      sandbox.assume("volume", { container: spec.container.name, part: name }, () => ({
        message: `The emptyDir "${name}" is assumed to stay empty. ${danger}`,
      }));
    }
  }
}
