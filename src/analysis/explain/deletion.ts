import { holdersOf, whatHolds } from "../../apiserver/held";
import { isNamespace } from "../../apiserver/namespaces";
import { formatDuration } from "../../clock/duration";
import { isPod, isTerminating } from "../../objects/pod";
import { isClaim } from "../../objects/storage";
import type { KubeObject } from "../../objects/types";
import { worldOf } from "../../simulation/simulation";
import { whoKeepsClaim } from "./claims";
import { sentence, type Evidence } from "./evidence";
import { following } from "./origin";
import { explainPod } from "./pod";

/** The story of an object, other than a pod, that is being deleted or is in a Namespace that is. */
export function explainDeletion(evidence: Evidence, subject: KubeObject): string[] | undefined {
  const { api } = worldOf(evidence.simulation).cluster;
  const object = api.latest(subject);
  if (!object || isPod(object)) return undefined;
  const title = `${object.kind} ${object.metadata.name}`;
  if (!isTerminating(object)) {
    const namespace = api.of("Namespace").get("", object.metadata.namespace ?? "");
    const story = namespace && explainDeletion(evidence, namespace);
    return story && [`${title} will be deleted with its Namespace, in which nothing new can be created.`, ...story];
  }

  const deletion = evidence.versionsOf(object).find((version) => isTerminating(version.object));
  const since = deletion && ` since ${formatDuration(deletion.at)}`;
  const isOwnStep = deletion && evidence.byId(deletion.cause ?? -1)?.type === "request.made";
  const why = whatHolds(api, object);
  const holders = holdersOf(api, object);
  const pod = holders.find(isPod);
  return [
    sentence(
      `${title} has been terminating`,
      since,
      deletion && !isOwnStep && following(evidence, deletion),
      why && `: it is ${why}`,
    ),
    ...(isClaim(object) ? whoKeepsClaim(evidence, object) : []),
    ...(pod ? explainPod(evidence, pod) : []),
    ...(isNamespace(object) && holders.length > 0
      ? ["The Namespace is removed only when the namespace controller next checks it and finds it empty."]
      : []),
  ];
}
