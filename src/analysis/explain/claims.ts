// What a pod's volume claims have to do with its not having started.
import { isTerminal, isTerminating } from "../../objects/pod";
import { attachmentNameOf, claimNamesOf } from "../../objects/storage";
import type { PersistentVolume, PersistentVolumeClaim, Pod } from "../../objects/types";
import { reaches } from "../../controllers/volumes/matching";
import { worldOf } from "../../simulation/simulation";
import { sentence, type Evidence } from "./evidence";

const MOST_NAMED = 3;

function listed(names: readonly string[]): string {
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** The pods that name the claim and have a node. */
function usersOf(evidence: Evidence, { metadata }: PersistentVolumeClaim): Pod[] {
  const { api } = worldOf(evidence.simulation).cluster;
  return api.referenced.podsUsing(metadata.namespace, metadata.name).filter(({ spec }) => spec.nodeName);
}

function namesOf(pods: readonly Pod[]): string {
  return `pod${pods.length > 1 ? "s" : ""} ${listed(pods.map(({ metadata }) => metadata.name))}`;
}

/** What keeps the finalizer on a claim that has been deleted. */
export function whoKeepsClaim(evidence: Evidence, claim: PersistentVolumeClaim): string[] {
  const users = usersOf(evidence, claim);
  return users.length > 0 ? [`It stays for as long as it is used by ${namesOf(users)}.`] : [];
}

function whyUnbound(evidence: Evidence, claim: PersistentVolumeClaim): string[] {
  const event = evidence.eventsOf(claim).at(-1)?.object;
  // Such a claim waits for the pod, and not the pod for it.
  if (event?.reason === "WaitForFirstConsumer") return [];
  return [sentence(`its claim ${claim.metadata.name} is ${claim.status.phase}`, event && `: ${event.message}`)];
}

function whoHoldsClaim(evidence: Evidence, claim: PersistentVolumeClaim): string[] {
  if (!claim.spec.accessModes.includes("ReadWriteOncePod")) return [];
  const holders = usersOf(evidence, claim).filter((pod) => !isTerminal(pod));
  if (holders.length === 0) return [];
  return [`Its claim ${claim.metadata.name} is ReadWriteOncePod, and is held by ${namesOf(holders)}.`];
}

function whereVolumeIs(evidence: Evidence, claim: PersistentVolumeClaim, volume: PersistentVolume): string[] {
  const nodes = evidence.simulation.list("node");
  const within = nodes.filter((node) => reaches(node, volume)).map(({ metadata }) => metadata.name);
  if (within.length === nodes.length) return [];
  const terms = volume.spec.nodeAffinity?.required?.nodeSelectorTerms ?? [];
  const places = terms
    .flatMap(({ matchExpressions = [] }) => matchExpressions)
    .filter(({ operator }) => operator === "In")
    .map(({ key, values = [] }) => `${key}=${values.join("|")}`);
  return [
    sentence(
      `the volume of its claim ${claim.metadata.name} can be used `,
      within.length > 0 ? `only on ${listed(within)}` : "on no node",
      places.length > 0 && ` (${places.join(", ")})`,
    ),
  ];
}

function stillToAttach(evidence: Evidence, pod: Pod, claim: PersistentVolumeClaim, volume: PersistentVolume): string[] {
  const { api } = worldOf(evidence.simulation).cluster;
  const disk = attachmentNameOf(volume, api.of("CSIDriver"));
  const node = api.nodes.get("", pod.spec.nodeName ?? "");
  if (!disk || !node || node.status.volumesAttached?.some(({ name }) => name === disk)) return [];
  return [`It cannot start until the volume of its claim ${claim.metadata.name} is attached to ${node.metadata.name}.`];
}

export function explainClaims(evidence: Evidence, pod: Pod): string[] {
  if (isTerminal(pod) || isTerminating(pod) || pod.status.podIP) return [];
  const { api } = worldOf(evidence.simulation).cluster;
  return [...new Set(claimNamesOf(pod))].flatMap((name) => {
    const claim = api.of("PersistentVolumeClaim").get(pod.metadata.namespace, name);
    if (!claim) return [];
    const volume = api.of("PersistentVolume").get("", claim.spec.volumeName ?? "");
    if (claim.status.phase !== "Bound" || !volume) return whyUnbound(evidence, claim);
    if (pod.spec.nodeName) return stillToAttach(evidence, pod, claim, volume);
    return [...whoHoldsClaim(evidence, claim), ...whereVolumeIs(evidence, claim, volume)];
  });
}
