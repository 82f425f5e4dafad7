// The grammar of image references. The npm packages for it need a native module, or backtrack without end.

const REGISTRY = /^(?:[a-z\d](?:[a-z\d-]*[a-z\d])?(?:\.[a-z\d](?:[a-z\d-]*[a-z\d])?)*|\[[a-f\d:]+\])(?::\d+)?$/i;
const PATH_COMPONENT = /^[a-z\d]+(?:(?:[._]|__|-+)[a-z\d]+)*$/;
const TAG = /^\w[\w.-]{0,127}$/;
const DIGEST = /^([a-z][a-z\d]*(?:[-_+.][a-z][a-z\d]*)*):([a-f\d]{32,})$/i;
const DIGEST_LENGTHS: Readonly<Record<string, number>> = { sha256: 64, sha384: 96, sha512: 128 };
const LONGEST_NAME = 255;
const INVALID = "invalid reference format";

function digestFault(digest: string): string | undefined {
  const [, algorithm, hex = ""] = DIGEST.exec(digest) ?? [];
  if (!algorithm) return INVALID;
  if (!Object.hasOwn(DIGEST_LENGTHS, algorithm)) return "unsupported digest algorithm";
  return hex.length === DIGEST_LENGTHS[algorithm] ? undefined : "invalid checksum digest length";
}

/** Only these mark the first part as a registry, rather than as an account on Docker Hub. */
function namesRegistry(image: string): boolean {
  const [first = "", ...others] = image.split("/");
  return others.length > 0 && (/[.:A-Z]/.test(first) || first === "localhost");
}

/** The whole name, without a tag or digest: `docker.io/library/nginx` for `nginx:1.27`. */
export function repositoryOf(image: string): string {
  const name = image.replace(/@.*/s, "").replace(/:[^/]*$/, "");
  if (namesRegistry(name)) return name;
  return name.includes("/") ? `docker.io/${name}` : `docker.io/library/${name}`;
}

/** Why the kubelet cannot parse an image's name, in its words, if it cannot. */
export function imageNameFault(image: string): string | undefined {
  const [first = "", ...others] = image.split("/");
  const hasRegistry = namesRegistry(image);
  const rest = hasRegistry ? others.join("/") : image;
  const [, path = "", tag, digest] = /^([^:@]*)(?::([^@]*))?(?:@(.*))?$/s.exec(rest) ?? [];

  if (/[A-Z]/.test(path)) {
    const repository = hasRegistry || others.length > 0 ? path : `library/${path}`;
    return `${INVALID}: repository name (${repository}) must be lowercase`;
  }
  if (path.length > LONGEST_NAME) return `repository name must not be more than ${LONGEST_NAME} characters`;
  if (hasRegistry && (first.length > LONGEST_NAME || !REGISTRY.test(first))) return INVALID;
  if (!path.split("/").every((component) => PATH_COMPONENT.test(component))) return INVALID;
  if (tag !== undefined && !TAG.test(tag)) return INVALID;
  return digest === undefined ? undefined : digestFault(digest);
}
