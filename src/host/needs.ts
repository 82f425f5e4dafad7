import { allContainers, probeOf, roleOf } from "../objects/pod";
import type { ExternalNeed, NeededFor, RunBehavior, ServiceNeed } from "../process/behavior";
import type { Reading } from "../process/reading";
import type { Dependency } from "./dependency";

interface Link {
  readonly dependency: Dependency;
  readonly uses: readonly NeededFor[];
}

/** What one run needs outside its pod, and for what. */
export class Needs {
  constructor(private readonly links: readonly Link[]) {}

  for(use: NeededFor): Dependency[] {
    return this.links.filter(({ uses }) => uses.includes(use)).map(({ dependency }) => dependency);
  }

  /** The first of them that is down. */
  missingFor(use: NeededFor): Dependency | undefined {
    return this.links.find(({ dependency, uses }) => dependency.isDown && uses.includes(use))?.dependency;
  }

  /** Returns the function that ends the watch. */
  watch(onChange: () => void): () => void {
    for (const { dependency } of this.links) dependency.dependents.add(onChange);
    return () => {
      for (const { dependency } of this.links) dependency.dependents.delete(onChange);
    };
  }
}

const NO_NEEDS = new Needs([]);

export function neededContainers({ needs = [] }: RunBehavior<number>): string[] {
  return [needs].flat().filter((need) => typeof need === "string");
}

export function outsideNeeds({ needs = [] }: RunBehavior<number>): (ServiceNeed | ExternalNeed)[] {
  return [needs].flat().filter((need) => typeof need !== "string");
}

function usesOf(need: ServiceNeed | ExternalNeed): NeededFor[] {
  return [need.for ?? "requests"].flat();
}

/** A test of an outage that nothing can notice would pass, and show nothing. */
function noteIdleNeeds({ declared, placement: { pod, container }, guess }: Reading): void {
  const canFail = (use: NeededFor): boolean => {
    if (use === "requests") return roleOf(pod.spec, container.name) !== "init";
    return use === "start" || probeOf(container, use) !== undefined;
  };
  const idle = outsideNeeds(declared).find((need) => !usesOf(need).some(canFail));
  if (idle) {
    const lacks = usesOf(idle).map((use) => (use === "requests" ? "serves no request" : `has no ${use} probe`));
    const message = `The entry ${JSON.stringify(idle)} of its \`needs\` has no effect, since the container ${lacks.join(" and ")}.`;
    guess("needs", () => [message, `needs: ${JSON.stringify({ ...idle, for: ["start"] })}`]);
  }
  const unknown = neededContainers(declared).find(
    (name) => !allContainers(pod.spec).some((each) => each.name === name),
  );
  if (unknown) {
    const message = `It needs the container ${JSON.stringify(unknown)}, which the pod does not have.`;
    guess("needs", () => [message, `needs: { service: ${JSON.stringify(unknown.replace(/^.*\//, ""))} }`], "container");
  }
}

export function needsOf(reading: Reading, find: (need: ServiceNeed | ExternalNeed) => Dependency): Needs {
  const { declared } = reading;
  if (!declared.needs) return NO_NEEDS;
  noteIdleNeeds(reading);
  return new Needs(outsideNeeds(declared).map((need) => ({ dependency: find(need), uses: usesOf(need) })));
}
