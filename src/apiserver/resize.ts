// The `resize` subresource of a pod. Making the new size real is the kubelet's work.
import { ApiError } from "../errors";
import { decode } from "../objects/decode";
import { getField } from "../objects/plain";
import type { Container, Pod, PodSpec } from "../objects/types";
import { validateResize } from "../objects/validate";
import type { Environment } from "../trace/environment";
import type { Rules } from "../versions/rules";
import { limitRangeDefaults } from "./admission/limit-range-defaults";
import type { Cluster } from "./cluster";
import { applyPatch } from "./patch";
import { checkResourceVersion } from "./review";

function checkServed({ inPlaceResize, resizeSubresource }: Rules): void {
  if (inPlaceResize && resizeSubresource) return;
  const why = resizeSubresource ? "the InPlacePodVerticalScaling feature gate is off" : "it needs Kubernetes 1.33";
  const message = `the server could not find the requested resource (pods have no resize subresource: ${why})`;
  throw new ApiError(404, "NotFound", message);
}

export function noteAlphaResize({ assumptions, rules }: Environment): void {
  if (!rules.inPlaceResize || rules.resizeSubresource) return;
  assumptions.assume("ignored", { part: "kubelet/featureGates.InPlacePodVerticalScaling" }, () => ({
    message:
      "Before 1.33 the feature gate InPlacePodVerticalScaling switches on an alpha version that is not modelled.",
  }));
}

/** Containers that are not the stored ones are left as they came, for validation to refuse. */
function withSizes(stored: readonly Container[], wanted: readonly Container[]): readonly Container[] {
  if (wanted.length !== stored.length || wanted.some(({ name }, i) => name !== stored[i]?.name)) return wanted;
  return wanted.map((container, i) => ({
    ...(stored[i] ?? container),
    resources: container.resources,
    resizePolicy: container.resizePolicy,
  }));
}

/** All else in the patch is dropped without a word (pkg/registry/core/pod/strategy.go). */
function resizedSpec(stored: PodSpec, wanted: PodSpec, rules: Rules): PodSpec {
  return {
    ...stored,
    containers: withSizes(stored.containers, wanted.containers),
    initContainers: wanted.initContainers && withSizes(stored.initContainers ?? [], wanted.initContainers),
    resources: rules.podLevelResize ? wanted.resources : stored.resources,
  };
}

/** The valid pod that a strategic patch asks for, to be given to `ApiServer.resize`. It changes nothing. */
export function reviewResize(cluster: Cluster, stored: Pod, patch: unknown): Pod {
  const { rules } = cluster;
  checkServed(rules);
  const patched = applyPatch(stored, patch, "strategic");
  checkResourceVersion(getField(patched.metadata, "resourceVersion"), stored);
  const { apiVersion, kind, metadata } = stored;
  const decoded = decode({ ...patched, apiVersion, kind, metadata }, rules) as Pod;
  // A LimitRange fills in what the patch leaves out, and so can put back a limit that it removed.
  const wanted = limitRangeDefaults(cluster)(decoded) as Pod;
  const resized = { ...stored, spec: resizedSpec(stored.spec, wanted.spec, rules) };
  validateResize(resized, stored, rules);
  return resized;
}
