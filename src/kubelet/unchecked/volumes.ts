import { getField } from "../../objects/plain";
import { mountedVolumes, volumeReferences } from "../../objects/references";
import { claimNameOf } from "../../objects/storage";
import type { Container, Volume } from "../../objects/types";
import type { PodContext } from "../context";
import type { Doubt } from "./doubt";

type Mount = NonNullable<Container["volumeMounts"]>[number];

/** Every other source of a volume needs a driver, a server or a registry. */
const KNOWN_FIELDS = new Set(
  "name configMap secret projected downwardAPI emptyDir hostPath persistentVolumeClaim ephemeral".split(" "),
);
/** The kubelet fails the mount unless the node already has such a thing at the path. */
const EXISTING_PATHS = new Set<unknown>(["Directory", "File", "Socket", "CharDevice", "BlockDevice"]);

function mountRisk(volume: Volume): string | undefined {
  const { name, hostPath, projected } = volume;
  const source = Object.keys(volume).find((field) => !KNOWN_FIELDS.has(field));
  if (source === "gitRepo")
    return `The gitRepo volume "${name}" is assumed to mount. From Kubernetes 1.33, a kubelet refuses it by default.`;
  if (source) return `The ${source} volume "${name}" is assumed to mount at once, on any node.`;
  if (EXISTING_PATHS.has(getField(hostPath, "type")))
    return `The hostPath of the volume "${name}" is assumed to exist on the node, with the right type.`;

  const waitsForCertificate = (each: unknown): unknown => {
    const bundle = getField(each, "clusterTrustBundle");
    return getField(each, "podCertificate") ?? (bundle && !getField(bundle, "optional"));
  };
  if (projected?.sources?.some(waitsForCertificate))
    return `The certificates of the projected volume "${name}" are assumed to be available at once.`;
  return undefined;
}

export function* volumeDoubts({ sandbox: { pod } }: PodContext): Iterable<Doubt> {
  const volumes = mountedVolumes(pod.spec);
  for (const volume of volumes) {
    const risk = mountRisk(volume);
    if (risk) yield [`volumes/${volume.name}`, risk];
  }

  const { securityContext } = pod.spec;
  const changesOwners =
    getField(securityContext, "fsGroup") !== undefined &&
    getField(securityContext, "fsGroupChangePolicy") !== "OnRootMismatch";
  if (changesOwners && volumes.some((volume) => volume.persistentVolumeClaim))
    yield ["fsGroup", "Applying fsGroup to a claim's files is assumed to take no time. Many files can take minutes."];
}

/** The names at the top of a ConfigMap's or a Secret's volume, if they are known. */
function filesOf({ kubelet, sandbox }: PodContext, volume: Volume): string[] | undefined {
  const source = volume.configMap ?? volume.secret;
  const [reference] = volumeReferences(volume);
  if (!source || !reference) return undefined;
  if (source.items?.length) return source.items.map((item) => topOf(String(getField(item, "path"))));
  const found = kubelet.client.getConfig(reference.kind, sandbox.pod.metadata.namespace, reference.name);
  if (typeof found === "string") return undefined;
  return ["data", "binaryData"].flatMap((field) => Object.keys(getField(found, field) ?? {}));
}

function topOf(path: string): string {
  return path.split("/").find((part) => part !== ".") ?? "";
}

function* subPathDoubts(context: PodContext, container: Container, mount: Mount, volume: Volume): Iterable<Doubt> {
  const top = topOf(mount.subPath ?? "");
  if (top && filesOf(context, volume)?.includes(top) === false) {
    const problem = `The volume "${volume.name}" has no file "${top}" for its subPath.`;
    yield [`subPath/${volume.name}`, `${problem} A real kubelet mounts an empty directory, which fails over a file.`];
  }

  const expression = String(getField(mount, "subPathExpr") ?? "");
  const variables = Array.from(expression.matchAll(/\$\(([^)]+)\)/g), ([, name]) => name);
  const isSet = (variable: string | undefined): unknown =>
    container.env?.some(({ name, value, valueFrom }) => name === variable && (value ?? valueFrom));
  const unset = variables.find((variable) => !isSet(variable));
  if (unset) {
    const problem = `subPathExpr uses $(${unset}), which env does not set.`;
    yield [`subPathExpr/${volume.name}`, `${problem} It is assumed to have a value, or the container could not start.`];
  }
}

function* volumeModeDoubts({ kubelet, sandbox: { pod } }: PodContext, volume: Volume, used: string): Iterable<Doubt> {
  const name = claimNameOf(pod, volume);
  const claim = name && kubelet.client.getClaim(pod.metadata.namespace, name);
  if (typeof claim !== "object") return;
  const mode = String(getField(claim.spec, "volumeMode") ?? "Filesystem");
  if (mode === used) return;
  const problem = `The claim of the volume "${volume.name}" has volumeMode ${mode}, but is used as ${used}.`;
  yield [`volumeMode/${volume.name}`, `${problem} A real kubelet does not start the pod.`];
}

export function* mountDoubts(context: PodContext, container: Container): Iterable<Doubt> {
  const devices = getField(container, "volumeDevices") as Container["volumeMounts"];
  for (const volume of context.sandbox.pod.spec.volumes ?? []) {
    if (devices?.some(({ name }) => name === volume.name)) yield* volumeModeDoubts(context, volume, "Block");
    for (const mount of container.volumeMounts ?? []) {
      if (mount.name !== volume.name) continue;
      yield* volumeModeDoubts(context, volume, "Filesystem");
      yield* subPathDoubts(context, container, mount, volume);
      if (mount.recursiveReadOnly === "Enabled")
        yield ["recursiveReadOnly", "The node is assumed to support recursive read-only mounts."];
      if ((getField(mount, "mountPropagation") ?? "None") !== "None")
        yield ["mountPropagation", "The node's mounts are assumed to be shared, as mountPropagation requires."];
    }
  }
}
