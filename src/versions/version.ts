import { InputError } from "../errors";

/** A minor alone means its newest patch, so its `patch` is `Infinity`. */
export interface Version {
  readonly major: number;
  readonly minor: number;
  readonly patch: number;
}

/** Reads a version as clusters print it: `1.34`, `v1.20.6-gke.1000`, `v1.28.3+k3s1`, `1.27+`. */
export function parseVersion(text: unknown, path = "version"): Version {
  if (typeof text === "number") throw new InputError(path, `put ${text} in quotes: as a number, 1.30 reads as 1.3`);
  const match =
    typeof text === "string" && /^v?(\d{1,4})\.(\d{1,4})(?:\.(\d{1,4}))?(?:[-+][\w.+~-]*)?$/.exec(text.trim());
  if (!match) throw new InputError(path, `${JSON.stringify(text)} is not a version, such as "1.34" or "v1.28.3-gke.1"`);
  return { major: Number(match[1]), minor: Number(match[2]), patch: match[3] ? Number(match[3]) : Infinity };
}

/** The releases from `since` on, and from each backport to the end of its minor. A bare minor here means its `.0`. */
export interface Releases {
  readonly since: string;
  readonly backports?: readonly string[];
}

export function isAmong(version: Version, { since, backports = [] }: Releases): boolean {
  return isAtLeast(version, since) || backports.some((fix) => isAtLeast(version, fix) && sameMinor(version, fix));
}

export function isAtLeast(version: Version, release: string): boolean {
  const [major = 0, minor = 0, patch = 0] = release.split(".").map(Number);
  return (version.major - major || version.minor - minor || version.patch - patch) >= 0;
}

function sameMinor({ major, minor }: Version, release: string): boolean {
  return release.startsWith(`${major}.${minor}.`);
}

/** What a kubelet or an API server reports. Clients parse it as a semantic version, and so a minor alone gets a patch. */
export function gitVersionOf(kubernetesVersion: string): string {
  const { major, minor, patch } = parseVersion(kubernetesVersion);
  return patch === Infinity ? `v${major}.${minor}.0` : kubernetesVersion.replace(/^v?/, "v");
}
