import type { Behavior } from "./scenario";

/** A field that is not known, such as the name of a pod yet to be made, fits every pattern. */
export type Identity = Partial<Record<"pod" | "container" | "image", string>>;

function fits(glob: string, text: string): boolean {
  const literal = glob.replace(/[.+^${}()|[\]\\]/g, "\\$&");
  return new RegExp(`^${literal.replaceAll("*", ".*").replaceAll("?", ".")}$`).test(text);
}

export const behaviorsFitting = (behaviors: Behavior[], identity: Identity): Behavior[] =>
  behaviors.filter(({ match = {} }) =>
    Object.entries(match).every(([field, glob]) => {
      const actual = identity[field as keyof Identity];
      return actual === undefined || fits(glob, actual);
    }),
  );

const isMap = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function merge<T>(base: T, over: T): T {
  if (!isMap(base) || !isMap(over)) return over;
  const merged = Object.entries(over).map(([key, value]) => [key, merge(base[key], value)]);
  return { ...base, ...Object.fromEntries(merged) };
}

export const behaviorOf = (behaviors: Behavior[], identity: Identity): Behavior =>
  behaviorsFitting(behaviors, identity).reduce(merge, {});

/** What a container does in its run number `run`, counted from 0. */
export function conductOf(behaviors: Behavior[], identity: Identity, run: number): Behavior {
  const { runs, ...always } = behaviorOf(behaviors, identity);
  return merge<Behavior>(always, runs?.[run] ?? {});
}
