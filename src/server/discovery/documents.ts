// The documents of legacy discovery. A client that asks for the aggregated form falls back to these.
import { groupBy } from "../../analysis/check/group-by";
import { apiVersionOf, type Resource } from "./resource";

const STABILITY = ["alpha", "beta", undefined];

/** The preferred version first: stable, then beta, then alpha, then those of no such form by the alphabet. */
function byPriority(a: string, b: string): number {
  const rank = (version: string): [number, number, number] => {
    const match = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(version);
    return match ? [STABILITY.indexOf(match[2]), Number(match[1]), Number(match[3] ?? 0)] : [-1, 0, 0];
  };
  const [first, second] = [rank(a), rank(b)];
  return second[0] - first[0] || second[1] - first[1] || second[2] - first[2] || byAlphabet(a, b);
}

function byAlphabet(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

function describeGroup(name: string, members: readonly Resource[]): object {
  const served = new Set(members.map(({ version }) => version));
  const versions = [...served]
    .sort(byPriority)
    .map((version) => ({ groupVersion: apiVersionOf(name, version), version }));
  return { name, versions, preferredVersion: versions[0] };
}

/** `/api` */
export function coreVersions(): object {
  return { kind: "APIVersions", versions: ["v1"], serverAddressByClientCIDRs: [] };
}

/** `/apis` */
export function groupList(resources: readonly Resource[]): object {
  const outsideCore = resources.filter(({ group }) => group);
  const byGroup = groupBy(outsideCore, ({ group }) => group);
  const groups = Array.from(byGroup, ([name, members]) => describeGroup(name, members));
  return { kind: "APIGroupList", apiVersion: "v1", groups };
}

/** `/apis/GROUP` */
export function group(name: string, members: readonly Resource[]): object | undefined {
  if (members.length === 0) return undefined;
  return { kind: "APIGroup", apiVersion: "v1", ...describeGroup(name, members) };
}

const READ_AND_WRITE = ["get", "patch", "update"];

/** The verbs of a subresource, and the type of its body where that is not the object's. */
function describeSubresource(name: string, evictionVersion: string): object {
  switch (name) {
    case "scale":
      return { group: "autoscaling", version: "v1", kind: "Scale", verbs: READ_AND_WRITE };
    case "eviction":
      return { group: "policy", version: evictionVersion, kind: "Eviction", verbs: ["create"] };
    case "binding":
      return { kind: "Binding", verbs: ["create"] };
    case "finalize":
      return { verbs: ["update"] };
    case "log":
      return { verbs: ["get"] };
    default:
      return { verbs: READ_AND_WRITE };
  }
}

function describeResource(resource: Resource, evictionVersion: string): object[] {
  const { plural, singular, namespaced, kind, shortNames, categories } = resource;
  const itself = {
    name: plural,
    singularName: singular,
    namespaced,
    kind,
    verbs: resource.listedVerbs ?? resource.verbs,
    ...(shortNames.length > 0 && { shortNames }),
    ...(categories.length > 0 && { categories }),
  };
  const subresources = resource.subresources.map((name) => ({
    name: `${plural}/${name}`,
    singularName: "",
    namespaced,
    kind,
    ...describeSubresource(name, evictionVersion),
  }));
  return [itself, ...subresources];
}

/** `/api/v1` and `/apis/GROUP/VERSION` */
export function resourceList(groupVersion: string, resources: readonly Resource[]): object | undefined {
  const members = resources.filter(({ apiVersion }) => apiVersion === groupVersion);
  if (members.length === 0) return undefined;
  const evictionVersion = resources.some(({ apiVersion }) => apiVersion === "policy/v1") ? "v1" : "v1beta1";
  return {
    kind: "APIResourceList",
    ...(groupVersion !== "v1" && { apiVersion: "v1" }),
    groupVersion,
    resources: members
      .sort((a, b) => byAlphabet(a.plural, b.plural))
      .flatMap((resource) => describeResource(resource, evictionVersion)),
  };
}
