// All that a transcript hides. Anything else in an answer is compared, unless its request says which `part` it is about.

/** Fields that are left out. */
const DROPPED: Record<string, string> = {
  managedFields: "field ownership is not served",
  description: "the prose that explains a Table's column is upstream's own",
};

/** Fields whose value, if they have one, is replaced by their name. */
const BLANKED: Record<string, string> = {
  resourceVersion: "it counts every write in the cluster. `wrote` says whether a request changed it",
  continue: "it holds a resource version",
  containerID: "random",
  imageID: "the lab builds its images anew for each cluster",
};

/** Parts of any text. */
const PATTERNS: [pattern: RegExp, mask: string, reason: string][] = [
  [/(?<=Invalid value: )"\{.*\}"(?=: )/g, "<patched object>", "it quotes a version and managedFields"],
  [/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g, "<uid>", "random"],
  [/\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ/g, "<time>", "the date of the run"],
  [/\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+Z/g, "<precise time>", "the date of the run"],
  [/^(\d+m)?\d+s$/g, "<age>", "a Table's ages depend on the machine's speed"],
  [/(?<=generated-)[a-z0-9]{5}\b/g, "<suffix>", "the random end of a name from generateName"],
  [/\b(10|172)\.\d+\.\d+\.\d+\b/g, "<ip>", "each cluster has its own ranges, and picks a Service's address at random"],
  [/(?<=resourceVersion=)[1-9]\d+|(?<=continue=)[\w%=-]{20,}/g, "<version>", "a resource version in a query"],
  [/(?<=(current|in object meta): |version: \d+ \(|in record \()\d+/g, "<version>", "a resource version in a message"],
];

export function mask(value: unknown): unknown {
  if (typeof value === "string") return PATTERNS.reduce((text, [pattern, by]) => text.replace(pattern, by), value);
  if (Array.isArray(value)) return value.map((item) => mask(item) ?? null);
  if (typeof value !== "object" || value === null) return value;
  const kept = Object.entries(value).filter(([field, each]) => each !== undefined && !Object.hasOwn(DROPPED, field));
  return Object.fromEntries(
    kept.map(([field, each]) => [field, each && Object.hasOwn(BLANKED, field) ? `<${field}>` : mask(each)]),
  );
}
