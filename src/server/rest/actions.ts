// The subresources that do something to an object, and are no part of it.
import * as z from "zod";
import { evict } from "../../apiserver/eviction";
import { checkResourceVersion } from "../../apiserver/review";
import { withCondition } from "../../objects/conditions";
import { isTerminating } from "../../objects/pod";
import type { Namespace } from "../../objects/schemas/namespace";
import { lazily, parseSettings } from "../../objects/settings";
import type { Pod } from "../../objects/types";
import { parseBody } from "../http/body";
import { badRequest, cannotFulfill, success, unexplained } from "../http/status";
import { objectOf, takeStep, type Call, type Reply } from "./call";
import { checkPreconditions, parseDeleteOptions } from "./delete";

const named = lazily(() =>
  z.object({ name: z.string().optional(), resourceVersion: z.string().optional() }).optional(),
);
const evictionSchema = lazily(() => z.object({ metadata: named(), deleteOptions: z.unknown().optional() }));
const bindingSchema = lazily(() => z.object({ metadata: named(), target: named() }));
const finalizeSchema = lazily(() =>
  z.object({ metadata: named(), spec: z.object({ finalizers: z.array(z.string()).nullish() }).nullish() }),
);

const CREATED: Reply = { code: 201, body: success({ code: 201 }) };

export function evictPod(call: Call): Reply {
  const eviction = parseSettings(evictionSchema(), parseBody(call.body), "Eviction");
  if (eviction.metadata?.name !== call.name) throw badRequest("name in URL does not match name in Eviction object");
  const options = parseDeleteOptions(eviction.deleteOptions ?? {});
  const pod = objectOf(call) as Pod;
  checkPreconditions(call, options, pod);
  const dryRun = [...call.query.getAll("dryRun"), ...(options.dryRun ?? [])];
  const grace = options.gracePeriodSeconds ?? undefined;
  takeStep(call, { verb: "evict", dryRun }, () => evict(call.server.cluster, pod, grace));
  return CREATED;
}

function whyNotBindable(pod: Pod): string | undefined {
  const { metadata, spec } = pod;
  if (isTerminating(pod)) return `pod ${metadata.name} is being deleted, cannot be assigned to a host`;
  if (spec.nodeName) return `pod ${metadata.name} is already assigned to node "${spec.nodeName}"`;
  return spec.schedulingGates?.length ? `pod ${metadata.name} has non-empty .spec.schedulingGates` : undefined;
}

export function bindPod(call: Call): Reply {
  const { api, clock } = call.server.cluster;
  const binding = parseSettings(bindingSchema(), parseBody(call.body), "Binding");
  if (binding.metadata?.name !== call.name) throw badRequest("name in URL does not match name in Binding object");
  const node = binding.target?.name;
  if (!node) throw unexplained("target.name: Required value");
  const pod = objectOf(call) as Pod;
  const why = whyNotBindable(pod);
  if (why) throw cannotFulfill({ kind: "pods/binding", name: call.name }, why);
  const scheduled = { type: "PodScheduled", status: "True", lastProbeTime: null } as const;
  const status = withCondition(pod.status, scheduled, clock.wallTime);
  takeStep(call, { verb: "bind" }, () => api.bind(pod, node, status));
  return CREATED;
}

export function finalizeNamespace(call: Call): Reply {
  const { metadata, spec } = parseSettings(finalizeSchema(), parseBody(call.body), "Namespace");
  const namespace = objectOf(call) as Namespace;
  checkResourceVersion(metadata?.resourceVersion, namespace);
  const finalizers = spec?.finalizers?.length ? spec.finalizers : undefined;
  const { api } = call.server.cluster;
  return {
    code: 200,
    body: takeStep(call, { verb: "finalize" }, () => api.update({ ...namespace, spec: { finalizers } })),
  };
}
