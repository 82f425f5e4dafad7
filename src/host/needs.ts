import type { ExternalNeed, NeededFor, RunBehavior, ServiceNeed } from "../process/behavior";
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

export function needsOf(declared: RunBehavior<number>, find: (need: ServiceNeed | ExternalNeed) => Dependency): Needs {
  if (!declared.needs) return NO_NEEDS;
  const link = (need: ServiceNeed | ExternalNeed): Link => ({
    dependency: find(need),
    uses: [need.for ?? "requests"].flat(),
  });
  return new Needs(outsideNeeds(declared).map(link));
}
