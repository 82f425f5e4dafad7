// Why the kubelet cannot put a container's configuration together, in its own words.
import { getField } from "../objects/plain";
import { envReferences, type ConfigReference } from "../objects/references";
import type { Container, KubeObject } from "../objects/types";
import { formatPod } from "./client";
import type { PodContext } from "./context";

/** A controller fills these into a ServiceAccount's token. */
const TOKEN_KEYS = ["token", "ca.crt", "namespace"];

function hasKey(object: KubeObject, key: string, use: "env" | "volume"): boolean {
  if (getField(object, "type") === "kubernetes.io/service-account-token" && TOKEN_KEYS.includes(key)) return true;
  const fields = use === "env" ? ["data"] : ["data", "binaryData"];
  return fields.some((field) => getField(getField(object, field), key) !== undefined);
}

/** What a reference fails to find: its object, or one of its keys. */
export function referenceFault(
  { kubelet, sandbox }: PodContext,
  { kind, name, optional, keys }: ConfigReference,
  use: "env" | "volume",
): string | undefined {
  const { namespace } = sandbox.pod.metadata;
  const found = kubelet.client.getConfig(kind, namespace, name);
  if (optional || found === "assumed") return undefined;
  if (found === "missing") return `${kind.toLowerCase()} "${name}" not found`;

  const key = keys.find((each) => !hasKey(found, each, use));
  if (key === undefined) return undefined;
  if (use === "env") return `couldn't find key ${key} in ${kind} ${namespace}/${name}`;
  return kind === "Secret"
    ? `references non-existent secret key: ${key}`
    : `configmap references non-existent config key: ${key}`;
}

function runAsNonRootFault({ sandbox }: PodContext, container: Container): string | undefined {
  const { pod } = sandbox;
  const { runAsNonRoot, runAsUser } = { ...pod.spec.securityContext, ...container.securityContext };
  if (!runAsNonRoot) return undefined;
  const where = `(pod: "${formatPod(pod)}", container: ${container.name})`;
  if (runAsUser !== undefined)
    return runAsUser === 0 ? `container's runAsUser breaks non-root policy ${where}` : undefined;

  const { imageUser } = sandbox.nextBehavior(container);
  if (imageUser === undefined) {
    const message = "It must run as non-root, and its image is assumed to have a numeric user other than 0.";
    sandbox.guessesAbout(container)("imageUser", () => [message, "imageUser: 1000"]);
    return undefined;
  }
  const [user = ""] = String(imageUser).split(":");
  if (user === "root" || /^0+$/.test(user)) return `container has runAsNonRoot and image will run as root ${where}`;
  if (/^\d+$/.test(user)) return undefined;
  return `container has runAsNonRoot and image has non-numeric user (${user}), cannot verify user is non-root ${where}`;
}

/** The message of a `CreateContainerConfigError`, which tells only of the first fault. */
export function configFault(context: PodContext, container: Container): string | undefined {
  for (const reference of envReferences(container)) {
    const fault = referenceFault(context, reference, "env");
    if (fault) return fault;
  }
  return runAsNonRootFault(context, container);
}
