import { getField } from "../objects/plain";
import { allContainers } from "../objects/pod";
import type { Container, PodSpec } from "../objects/types";
import { covers, isWithin, resolvePath, type FileChange } from "./files";
import type { FileUse, Scan } from "./shell/scan";
import type { Circumstances, FileRules } from "./shell/script";

/** No files of the container's own. */
const ELSEWHERE = ["/dev", "/proc", "/sys"];
/** Images come with nothing in these. */
const SCRATCH = ["/tmp", "/var/tmp", "/run"];
/** What the runtime, the kubelet or a base image puts there all the same. */
const PROVIDED = ["secrets", ".containerenv", "lock", "mount", "systemd", "utmp"].map((name) => `/run/${name}`);
/** A script with more is writing its configuration, and none of it is followed. */
const MOST_FILES = 200;
const NO_FILES: ReadonlySet<string> = new Set();

export interface ContainerFiles extends FileRules {
  /** What is known of the file system that the first run starts with. */
  readonly initial: readonly FileChange[];
  /** The followed files that outlive a run. */
  readonly lasting: readonly string[];
}

type Use = FileUse & { readonly role: Circumstances["role"] };

function isInAny(path: string, directories: readonly string[]): boolean {
  return directories.some((directory) => isWithin(path, directory));
}

/** Where the container mounts an emptyDir that nothing else does. */
export function ownVolumesOf(spec: PodSpec, { volumeMounts = [] }: Container): string[] {
  const isEmptyDir = (name: string): boolean =>
    spec.volumes?.some((each) => each.name === name && getField(each, "emptyDir")) ?? false;
  const timesMounted = (name: string): number =>
    allContainers(spec)
      .flatMap((each) => each.volumeMounts ?? [])
      .filter((mount) => mount.name === name).length;
  const own = volumeMounts.filter(({ name }) => isEmptyDir(name) && timesMounted(name) === 1);
  return own.map(({ mountPath }) => resolvePath(mountPath, "/"));
}

/** Whether a command that makes the file shows that nothing else has. The app may write its log before a hook does. */
function showsItIsNew({ path, how, role }: Use, hasApp: boolean): boolean {
  if (how !== "overwrite") return how === "touch";
  const comesFirst = role === "main" || role === "postStart" || !hasApp;
  return comesFirst && isInAny(path, SCRATCH);
}

/** Whether nothing that the manifest shows can make the file. @param scans Those of all the container's commands. */
export function isNeverMade(path: string, { volumeMounts = [] }: Container, scans: readonly Scan[]): boolean {
  if (scans.some((scan) => scan.runsOpaque || scan.usesUnknownFile)) return false;
  const made = scans.flatMap((scan) => scan.files.filter(({ how }) => how !== "remove").map((use) => use.path));
  // A pattern, or a name in the image's unknown working directory, may stand for any file.
  if ([path, ...made].some((each) => /[*?[{(]/.test(each))) return false;
  const mounts = volumeMounts.map(({ mountPath }) => resolvePath(mountPath, "/"));
  const isTaken = [...made, ...mounts, ...PROVIDED].some((other) => isWithin(path, other) || isWithin(other, path));
  return !isTaken && isInAny(path, SCRATCH) && !SCRATCH.includes(path);
}

/**
 * A file is followed if the container's commands make or remove it. One on a volume is not if others may write to it.
 * Nor is a heartbeat, which a probe changes and something else changes back.
 * @param ownVolumes From `ownVolumesOf`.
 * @param hasApp An opaque program runs in the container, and may do anything to a file.
 * @param absent Files that are known never to be there.
 */
export function filesOf(
  container: Container,
  ownVolumes: readonly string[],
  scans: readonly { readonly role: Use["role"]; readonly scan: Scan }[],
  hasApp: boolean,
  absent: readonly string[],
): ContainerFiles {
  const mounts = container.volumeMounts?.map(({ mountPath }) => resolvePath(mountPath, "/")) ?? [];
  const isReadOnlyRoot = container.securityContext?.readOnlyRootFilesystem === true;
  // Any other directory may be a VOLUME of the image, which stays writable.
  const isReadOnly = (path: string): boolean => isReadOnlyRoot && isWithin(path, "/tmp") && !isInAny(path, mounts);
  if (scans.length === 0)
    return { followed: NO_FILES, initial: [], appMayCreate: NO_FILES, appMayRemove: NO_FILES, isReadOnly, lasting: [] };

  const shared = mounts.filter((mount) => !ownVolumes.includes(mount));
  const isOwn = (path: string): boolean => !isInAny(path, [...shared, ...ELSEWHERE]);
  const all = scans.flatMap(({ role, scan }) => scan.files.map((use): Use => ({ ...use, role })));
  const uses = all.length > MOST_FILES ? [] : all.filter(({ path }) => isOwn(path) && !/[*?[]/.test(path));

  const followed = new Set(uses.map(({ path }) => path));
  const isRemoved = (path: string): boolean => all.some((use) => use.how === "remove" && covers(use.path, path));
  for (const { path, role } of uses) if (role === "probe" && isRemoved(path)) followed.delete(path);
  const created = new Set(uses.filter((use) => showsItIsNew(use, hasApp)).map(({ path }) => path));
  for (const path of absent) {
    followed.add(path);
    created.add(path);
  }
  return {
    followed,
    initial: [...created]
      .filter((path) => followed.has(path))
      .map((path) => ({ at: -Infinity, path, state: "absent" })),
    appMayCreate: new Set(hasApp ? [...followed].filter((path) => !created.has(path)) : []),
    appMayRemove: new Set(hasApp ? [...followed].filter((path) => !isRemoved(path)) : []),
    isReadOnly,
    lasting: [...followed].filter((path) => isInAny(path, ownVolumes)),
  };
}
