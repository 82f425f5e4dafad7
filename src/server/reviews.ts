// The reviews by which a client asks who it is and what it may do. The server's one user may do anything.
import { getField } from "../objects/plain";
import { formatTime } from "../objects/time";
import { refuseIfInvalid } from "../objects/validate";
import { Causes } from "../objects/validation/causes";
import type { Resource } from "./discovery/catalog";
import { parseBody, PROTOBUF } from "./http/body";
import { badRequest, methodNotAllowed } from "./http/status";
import type { Call, Reply } from "./rest/call";
import { asObjectOf } from "./rest/submitted";

interface Review {
  readonly status: object;
  /** Throws if the question is not valid. Returns what the answer repeats of it. */
  read(spec: unknown, resource: Resource): unknown;
}

function readAccess(spec: unknown, { apiVersion, kind }: Resource): unknown {
  const [ofResource, ofPath] = [getField(spec, "resourceAttributes"), getField(spec, "nonResourceAttributes")];
  const causes = new Causes();
  if (ofResource && ofPath)
    causes.invalid("spec.nonResourceAttributes", ofPath, "cannot be specified in combination with resourceAttributes");
  if (!ofResource && !ofPath)
    causes.invalid(
      "spec.resourceAttributes",
      null,
      "exactly one of nonResourceAttributes or resourceAttributes must be specified",
    );
  refuseIfInvalid({ apiVersion, kind, metadata: {} }, causes);
  return spec;
}

function readRules(spec: unknown): unknown {
  if (!getField(spec, "namespace")) throw badRequest("no namespace on request");
  return {};
}

const ALL_RULES = {
  resourceRules: [{ verbs: ["*"], apiGroups: ["*"], resources: ["*"] }],
  nonResourceRules: [{ verbs: ["*"], nonResourceURLs: ["*"] }],
  incomplete: false,
};
const USER = { username: "kubelet-sim", groups: ["system:masters", "system:authenticated"] };

const REVIEWS = new Map<string, Review>([
  ["SelfSubjectAccessReview.authorization.k8s.io", { read: readAccess, status: { allowed: true } }],
  ["SelfSubjectRulesReview.authorization.k8s.io", { read: readRules, status: ALL_RULES }],
  ["SelfSubjectReview.authentication.k8s.io", { read: () => undefined, status: { userInfo: USER } }],
]);

/** `undefined` if the resource is no review. */
export function answerReview(call: Call): Reply | undefined {
  const { resource, body, server } = call;
  const review = REVIEWS.get(resource.groupKind);
  if (!review) return undefined;
  if (call.verb !== "create" || call.name) throw methodNotAllowed();

  // kubectl and k9s ask in protobuf. Every question has the same answer, so theirs need not be read.
  const spec = body.mediaType === PROTOBUF ? undefined : review.read(asObjectOf(call, parseBody(body)).spec, resource);
  const { kind, apiVersion } = resource;
  const metadata = kind === "SelfSubjectReview" ? { creationTimestamp: formatTime(server.cluster.clock.wallTime) } : {};
  return { code: 201, body: { kind, apiVersion, metadata, spec, status: review.status } };
}
