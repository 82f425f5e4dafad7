// What a pod's volume claims have to do with its not having started.
import { isTerminal, isTerminating } from "../../objects/pod";
import { attachmentNameOf, claimNamesOf, classOf, isForOneNode } from "../../objects/storage";
import type { Node, PersistentVolume, PersistentVolumeClaim, Pod } from "../../objects/types";
import { canProvision, classFor } from "../../controllers/volumes/classes";
import { reaches } from "../../controllers/volumes/matching";
import { worldOf } from "../../simulation/simulation";
import { listed, namesOf, sentence, type Evidence } from "./evidence";

/** The pods that name the claim and have a node. */
function usersOf(evidence: Evidence, { metadata }: PersistentVolumeClaim): Pod[] {
  const { api } = worldOf(evidence.simulation).cluster;
  return api.referenced.podsUsing(metadata.namespace, metadata.name).filter(({ spec }) => spec.nodeName);
}

/** What keeps the finalizer on a claim that has been deleted. */
export function whoKeepsClaim(evidence: Evidence, claim: PersistentVolumeClaim): string[] {
  const users = usersOf(evidence, claim);
  return users.length > 0 ? [`It stays for as long as it is used by ${namesOf(users)}.`] : [];
}

/** A volume that has outlived its claim is often taken for a free one. */
function volumesOnOffer(evidence: Evidence, claim: PersistentVolumeClaim): string[] {
  const { api } = worldOf(evidence.simulation).cluster;
  const { volumeName } = claim.spec;
  const settings = classFor(api, claim);
  if (!volumeName && settings && canProvision(settings)) return [];
  const ofItsKind = api
    .of("PersistentVolume")
    .list()
    .filter((volume) => (volumeName ? volume.metadata.name === volumeName : classOf(volume) === classOf(claim)));
  const named = (phase: string): string =>
    listed(ofItsKind.filter(({ status }) => status.phase === phase).map(({ metadata }) => metadata.name));
  const [available, released] = [named("Available"), named("Released")];
  const lines: string[] = [];
  if (!volumeName)
    lines.push(
      `Nothing provisions a volume for its claim ${claim.metadata.name}. Available in its class: ${available || "no volume"}.`,
    );
  if (released) lines.push(`A Released volume cannot be bound again until its claimRef is removed: ${released}.`);
  return lines;
}

function whyUnbound(evidence: Evidence, claim: PersistentVolumeClaim): string[] {
  const event = evidence.eventsOf(claim).at(-1)?.object;
  // Such a claim waits for the pod, and not the pod for it.
  if (event?.reason === "WaitForFirstConsumer" || event?.reason === "WaitForPodScheduled") return [];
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
  const hasIt = ({ status }: Node): boolean => status.volumesAttached?.some(({ name }) => name === disk) ?? false;
  if (!disk || !node || hasIt(node)) return [];
  const holder = isForOneNode(volume) && api.nodes.list().find(hasIt);
  return [
    sentence(
      `it cannot start until the volume of its claim ${claim.metadata.name} is attached to ${node.metadata.name}`,
      holder && `. Node ${holder.metadata.name} still has it`,
    ),
  ];
}

export function explainClaims(evidence: Evidence, pod: Pod): string[] {
  if (isTerminal(pod) || isTerminating(pod) || pod.status.podIP) return [];
  const { api } = worldOf(evidence.simulation).cluster;
  return [...new Set(claimNamesOf(pod))].flatMap((name) => {
    const claim = api.of("PersistentVolumeClaim").get(pod.metadata.namespace, name);
    if (!claim) return [];
    const volume = api.of("PersistentVolume").get("", claim.spec.volumeName ?? "");
    if (claim.status.phase !== "Bound" || !volume)
      return [...whyUnbound(evidence, claim), ...volumesOnOffer(evidence, claim)];
    if (pod.spec.nodeName) return stillToAttach(evidence, pod, claim, volume);
    return [...whoHoldsClaim(evidence, claim), ...whereVolumeIs(evidence, claim, volume)];
  });
}
