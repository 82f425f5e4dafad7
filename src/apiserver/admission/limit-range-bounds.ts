import { isPod, isTerminating } from "../../objects/pod";
import { formatQuantity, NANOS_PER_UNIT, parseResourceList, type Resources } from "../../objects/quantity";
import { isClaim } from "../../objects/storage";
import type { LimitRangeItem, PersistentVolumeClaim, Pod } from "../../objects/types";
import { podLimits, podRequests } from "../../objects/usage";
import type { Cluster } from "../cluster";
import { forbidden } from "../refusals";
import type { AdmissionPlugin } from ".";

/** The wording, double spaces included, is that of limitranger/admission.go. */
function* violations(item: LimitRangeItem, requests: Resources, limits: Resources): Generator<string> {
  for (const [name, min] of parseResourceList(item.min)) {
    const [request, limit] = [requests.get(name), limits.get(name)];
    const rule = `minimum ${name} usage per ${item.type} is ${formatQuantity(min)}`;
    if (!request) yield `${rule}.  No request is specified`;
    else if (request.nanos < min.nanos) yield `${rule}, but request is ${formatQuantity(request)}`;
    else if (limit && limit.nanos < min.nanos) yield `${rule}, but limit is ${formatQuantity(limit)}`;
  }
  for (const [name, max] of parseResourceList(item.max)) {
    const [request, limit] = [requests.get(name), limits.get(name)];
    const rule = `maximum ${name} usage per ${item.type} is ${formatQuantity(max)}`;
    if (!limit) yield `${rule}.  No limit is specified`;
    else if (limit.nanos > max.nanos) yield `${rule}, but limit is ${formatQuantity(limit)}`;
    else if (request && request.nanos > max.nanos) yield `${rule}, but request is ${formatQuantity(request)}`;
  }
  for (const [name, ratio] of parseResourceList(item.maxLimitRequestRatio)) {
    const [request, limit] = [requests.get(name)?.nanos, limits.get(name)?.nanos];
    const rule = `${name} max limit to request ratio per ${item.type} is ${formatQuantity(ratio)}`;
    if (!request) yield `${rule}, but no request is specified or request is 0`;
    else if (!limit) yield `${rule}, but no limit is specified or limit is 0`;
    else if (limit * NANOS_PER_UNIT > ratio.nanos * request)
      yield `${rule}, but provided ratio is ${(Number(limit) / Number(request)).toFixed(6)}`;
  }
}

/** A claim has no limit, so both bounds are on its request. */
function* claimViolations({ type, min, max }: LimitRangeItem, requests: Resources): Generator<string> {
  yield* violations({ type, min }, requests, new Map());
  for (const [name, most] of parseResourceList(max)) {
    const request = requests.get(name);
    const rule = `maximum ${name} usage per ${type} is ${formatQuantity(most)}`;
    if (!request) yield `${rule}.  No request is specified`;
    else if (request.nanos > most.nanos) yield `${rule}, but request is ${formatQuantity(request)}`;
  }
}

function check(item: LimitRangeItem, object: Pod | PersistentVolumeClaim): string[] {
  if (isClaim(object))
    return item.type === object.kind
      ? [...claimViolations(item, parseResourceList(object.spec.resources.requests))]
      : [];
  const { spec } = object;
  if (item.type === "Pod") return [...violations(item, podRequests(spec), podLimits(spec))];
  if (item.type !== "Container") return [];
  return [...spec.containers, ...(spec.initContainers ?? [])].flatMap(({ resources }) => [
    ...violations(item, parseResourceList(resources.requests), parseResourceList(resources.limits)),
  ]);
}

/** The half of LimitRanger that refuses a pod or a claim outside the namespace's bounds. */
export function limitRangeBounds({ api }: Cluster): AdmissionPlugin {
  const ranges = api.of("LimitRange");
  return (object) => {
    if (ranges.size === 0 || !(isPod(object) || isClaim(object)) || isTerminating(object)) return object;
    for (const range of ranges.list(object.metadata.namespace)) {
      const found = [...new Set(range.spec.limits.flatMap((item) => check(item, object)))];
      if (found.length > 0)
        throw forbidden(object.kind, object.metadata.name, found.length > 1 ? `[${found.join(", ")}]` : found.join());
    }
    return object;
  };
}
