import { assumeAbout, type Cluster } from "../apiserver/cluster";

const POD_SECURITY = "pod-security.kubernetes.io/enforce";

/** Owns up to the policies that a real cluster would enforce, and this one only stores. */
export function noteUnenforcedPolicies(cluster: Cluster): void {
  const { api } = cluster;
  api.of("Namespace").watch((_, namespace) => {
    const level = namespace?.metadata.labels?.[POD_SECURITY];
    if (!namespace || !level || level === "privileged") return;
    assumeAbout(cluster, namespace, "unenforced", "podSecurity", () => ({
      message: `The Namespace "${namespace.metadata.name}" enforces the Pod Security level "${level}", which is not checked. A real cluster refuses the pods that break it.`,
    }));
  });
  api.of("NetworkPolicy").watch((_, policy) => {
    if (!policy) return;
    assumeAbout(cluster, policy, "unenforced", "networkPolicy", () => ({
      message: `The NetworkPolicy "${policy.metadata.name}" is not enforced: every request and dependency gets through.`,
    }));
  });
}
