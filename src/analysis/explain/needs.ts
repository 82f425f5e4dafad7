// Follows a pod's trouble to the Services and external systems that it needs, and on to the pods behind them.
import { formatDuration } from "../../clock/duration";
import { allContainers, isReady, isTerminating } from "../../objects/pod";
import type { Container, Pod } from "../../objects/types";
import { describeDown } from "../../render/describe";
import { counted } from "../../render/words";
import { worldOf } from "../../simulation/simulation";
import type { TraceRecord } from "../../trace/records";
import { podsBehind } from "../../traffic/follow-service";
import { runsOf } from "./container";
import { sentence, type Evidence } from "./evidence";
import { following } from "./origin";

type Down = TraceRecord<"dependency.down">;
type Change = TraceRecord<"dependency.down" | "dependency.up">;

/** The way from the pod that was asked about to the one that is being explained. */
export interface Chain {
  /** Their UIDs. */
  readonly pods: readonly string[];
  /** The Services that have been followed, by any way. */
  readonly followed: Set<string>;
  explain(provider: Pod): string[];
}

/** The unbroken time of being down to which a record belongs. */
function downtimeOf(evidence: Evidence, id: number): { first: Down; last: Down; end: Change | undefined } | undefined {
  const down = evidence.byId(id);
  if (down?.type !== "dependency.down") return undefined;
  const changes = evidence.changesOf(down);
  const place = changes.indexOf(down);
  const isUp = ({ type }: Change): boolean => type === "dependency.up";
  const end = changes.slice(place).find(isUp);
  const first = changes[changes.slice(0, place).findLastIndex(isUp) + 1] as Down;
  return { first, last: end ? down : (changes.at(-1) as Down), end };
}

/** Why a Service that is down has too few endpoints that answer: the end of a sentence, and any that follow it. */
function whyDown(evidence: Evidence, down: Down, chain: Chain): string[] {
  const { subject, namespace = "", reason, atLeast = 1 } = down;
  const { cluster, hosts } = worldOf(evidence.simulation);
  const service = cluster.api.of("Service").get(namespace, subject.replace("service/", ""));
  if (reason === "Outage" || !service) return [];
  const pods = podsBehind(hosts, service);
  if (pods.length === 0) return [", because it selects no pod"];
  const isSilent = (pod: Pod): boolean => {
    const running = hosts.sandboxOf(pod)?.running ?? [];
    return running.length === 0 || running.some((run) => run.hung || !run.isListening);
  };
  const unready = pods.find((pod) => !isReady(pod) || isTerminating(pod));
  const provider = unready ?? pods.find(isSilent);
  if (!provider && pods.length < atLeast) return [`, because it selects only ${counted(pods.length, "pod")}`];
  if (!provider)
    return reason === "NoEndpoint"
      ? []
      : [`, because its pods do not listen on its targetPort, ${service.spec.ports?.[0]?.targetPort}`];

  const { name, uid } = provider.metadata;
  if (chain.pods.includes(uid)) return [`, because pod ${name} waits for it in turn: the dependencies form a cycle`];
  if (chain.followed.has(`${namespace}/${subject}`)) return [];
  chain.followed.add(`${namespace}/${subject}`);
  const [state = "", ...details] = chain.explain(provider);
  return [`${unready ? ", because" : ", though"} ${state.replace(/^Pod/, "pod")}`, ...details];
}

function explainNeed(evidence: Evidence, pod: Pod, wants: string, id: number, chain: Chain): string[] {
  const downtime = downtimeOf(evidence, id);
  if (!downtime) return [];
  const { first, last, end } = downtime;
  const isElsewhere = last.namespace !== undefined && last.namespace !== pod.metadata.namespace;
  const needs = `${wants} ${last.subject}${isElsewhere ? ` in the namespace ${last.namespace}` : ""}, which `;
  const origin = last.reason === "Outage" ? "" : following(evidence, first);
  if (end) {
    const span = ` from ${formatDuration(first.at)} to ${formatDuration(end.at)}`;
    return [sentence(needs, describeDown(last, true), span, last.reason !== "NoService" && origin)];
  }
  const [because, ...details] = whyDown(evidence, last, chain);
  const since = last.reason === "Outage" && ` that began at ${formatDuration(first.at)}`;
  return [sentence(needs, describeDown(last), since, because), ...details];
}

/** What has failed in a container's last two runs, as the start of a sentence, with the record of what it last lacked. */
function missedNeeds(evidence: Evidence, pod: Pod, container: string): Map<string, number> {
  const missed = new Map<string, number>();
  const where = allContainers(pod.spec).length > 1 ? `in container ${container}, ` : "";
  let isBlocked = false;
  for (const record of runsOf(evidence, pod, container).slice(-2).flat()) {
    if (record.type === "container.started" || record.type === "container.unblocked") isBlocked = false;
    if (record.type === "container.blocked") {
      isBlocked = true;
      missed.set(`to start, container ${container} needs`, record.dependency);
    }
    if (record.type === "probe.finished" && record.dependency !== undefined && !isBlocked)
      missed.set(`${where}its ${record.probe} probe needs`, record.dependency);
  }
  return missed;
}

/** For each thing that has failed for want of a dependency, why that was down. */
export function explainNeeds(evidence: Evidence, pod: Pod, containers: readonly Container[], chain: Chain): string[] {
  const lines: string[] = [];
  let toldOfOthers = false;
  for (const [wants, id] of containers.flatMap(({ name }) => [...missedNeeds(evidence, pod, name)])) {
    const told = explainNeed(
      evidence,
      pod,
      toldOfOthers ? `as for pod ${pod.metadata.name}, ${wants}` : wants,
      id,
      chain,
    );
    toldOfOthers = told.length > 1;
    lines.push(...told);
  }
  return lines;
}
