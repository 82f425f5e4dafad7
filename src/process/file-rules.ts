import type { Container } from "../objects/types";
import { covers, isWithin, resolvePath, type FileChange } from "./files";
import type { FileUse, Scan } from "./shell/scan";
import type { Circumstances, FileRules } from "./shell/script";

/** No files of the container's own. */
const ELSEWHERE = ["/dev", "/proc", "/sys"];
/** Images come with nothing in these. */
const SCRATCH = ["/tmp", "/var/tmp", "/run"];
/** A script with more is writing its configuration, and none of it is followed. */
const MOST_FILES = 200;

export interface ContainerFiles extends FileRules {
  /** What is known of the file system that each run starts with. */
  readonly initial: readonly FileChange[];
}

type Use = FileUse & { readonly role: Circumstances["role"] };

/** Whether a command that makes the file shows that nothing else has. The app may write its log before a hook does. */
function showsItIsNew({ path, how, role }: Use, hasApp: boolean): boolean {
  if (how !== "overwrite") return how === "touch";
  const comesFirst = role === "main" || role === "postStart" || !hasApp;
  return comesFirst && SCRATCH.some((directory) => isWithin(path, directory));
}

/**
 * A file is followed if the container's commands make or remove it. One on a volume is not, since it outlives a run
 * and others write to it. Nor is a heartbeat, which a probe changes and something else changes back.
 * @param hasApp An opaque program runs in the container, and may do anything to a file.
 */
export function filesOf(
  container: Container,
  scans: readonly { readonly role: Use["role"]; readonly scan: Scan }[],
  hasApp: boolean,
): ContainerFiles {
  const mounts = container.volumeMounts?.map(({ mountPath }) => resolvePath(mountPath, "/")) ?? [];
  const isOwn = (path: string): boolean => ![...mounts, ...ELSEWHERE].some((directory) => isWithin(path, directory));
  const all = scans.flatMap(({ role, scan }) => scan.files.map((use): Use => ({ ...use, role })));
  const uses = all.length > MOST_FILES ? [] : all.filter(({ path }) => isOwn(path) && !/[*?[]/.test(path));

  const followed = new Set(uses.map(({ path }) => path));
  const isRemoved = (path: string): boolean => all.some((use) => use.how === "remove" && covers(use.path, path));
  for (const { path, role } of uses) if (role === "probe" && isRemoved(path)) followed.delete(path);
  const created = new Set(uses.filter((use) => showsItIsNew(use, hasApp)).map(({ path }) => path));
  const isReadOnly = container.securityContext?.readOnlyRootFilesystem === true;
  return {
    followed,
    initial: [...created]
      .filter((path) => followed.has(path))
      .map((path) => ({ at: -Infinity, path, state: "absent" })),
    appMayCreate: new Set(hasApp ? [...followed].filter((path) => !created.has(path)) : []),
    // Any other directory may be a VOLUME of the image, which stays writable.
    isReadOnly: (path) => isReadOnly && isWithin(path, "/tmp") && isOwn(path),
  };
}
