import type { Simulation } from "../../simulation/simulation";
import { parseKubernetesVersion } from "../../versions/rules";
import { gitVersionOf } from "../../versions/version";
import type { Catalog } from "./catalog";
import { coreVersions, group, groupList, resourceList } from "./documents";
import { openApiDocument, openApiIndex } from "./openapi";

/** Typed clients refuse an answer that lacks a field, so those about a Go build are there, and empty. */
function versionInfo(sim: Simulation): object {
  const { major, minor } = parseKubernetesVersion(sim.settings.kubernetesVersion);
  return {
    major: String(major),
    minor: String(minor),
    gitVersion: gitVersionOf(sim.settings.kubernetesVersion),
    gitCommit: "",
    gitTreeState: "",
    buildDate: "1970-01-01T00:00:00Z",
    goVersion: "",
    compiler: "kubelet-sim",
    platform: "linux/amd64",
  };
}

/** The answer to a GET of `/version`, or of a path of discovery or OpenAPI; `undefined` for any other path. */
export function discover(path: string, catalog: Catalog, sim: Simulation): object | undefined {
  const [root, ...rest] = path.replace(/^\/|\/$/g, "").split("/");
  const [first = "", ...others] = rest;
  if (root === "version" && rest.length === 0) return versionInfo(sim);
  if (root === "api" && rest.length === 0) return coreVersions();
  if (root === "api" && rest.length === 1) return resourceList(first, catalog.all);
  if (root === "apis" && rest.length === 0) return groupList(catalog.all);
  if (root === "apis" && rest.length === 1 && first) return group(first, catalog.inGroup(first));
  if (root === "apis" && rest.length === 2) return resourceList(rest.join("/"), catalog.inGroup(first));
  if (root !== "openapi" || first !== "v3") return undefined;
  if (others.length === 0) return openApiIndex(catalog.all);
  return openApiDocument(others.join("/"), catalog.all, gitVersionOf(sim.settings.kubernetesVersion));
}
