// What Helm and kubectl print besides manifests, and so ends up in a pipe or a file with them.
import { badRequest } from "./manifest-error";
import { countLineBreaks } from "./source";
import { normalizeText } from "./text";

/** `helm template oci://…` prints these on its standard output. */
const PULLED = /^(Pulled: \S+|Digest: sha256:[\da-f]+)$/gm;

const FROM_STDERR = "Keep the standard error out of the manifests: leave out `2>&1`.";

/** Each begins a line. In a manifest, only a top-level key can, and none has such a name. */
const STRAY_LINES: readonly { readonly look: RegExp; readonly what: string; readonly fix: string }[] = [
  {
    look: /^(NAME: \S+\nLAST DEPLOYED: |Release "\S+" (has been upgraded|does not exist)|(HOOKS|MANIFEST|NOTES|(USER-SUPPLIED|COMPUTED) VALUES):$)/m,
    what: "Helm's report on a release, as `helm install --dry-run` prints it",
    fix: "Pass the output of `helm template` or `helm get manifest` instead.",
  },
  {
    look: /^(Hang tight while we grab|Getting updates for unmanaged Helm|Saving \d+ charts$)/m,
    what: "Helm's report on a chart's dependencies",
    fix: "Run `helm dependency update` first, and then `helm template` without --dependency-update.",
  },
  {
    look: /^\S+ contains an underscore\.$/m,
    what: "Helm's remark on a chart whose version has a plus sign",
    fix: "Run `helm pull` first, and then `helm template` on the archive.",
  },
  {
    look: /^wrote \S+\.ya?ml$/m,
    what: "Helm's list of the files that it wrote",
    fix: "Pass those files, or run `helm template` without --output-dir.",
  },
  {
    look: /^(WARNING: |Warning: |(time=\S+ )?level=[A-Z]+ msg=|\w+\.go:\d+: |([IWE]\d{4}|\d{4}\/\d\d\/\d\d) \d\d:\d\d:\d\d|No resources found)/m,
    what: "a warning or a log line of a tool such as Helm or kubectl",
    fix: FROM_STDERR,
  },
  {
    look: /^(Error: |Error from server|The connection to the server |Unable to connect to the server)/m,
    what: "an error of a tool such as Helm or kubectl",
    fix: `Fix that error first. ${FROM_STDERR}`,
  },
  {
    // Only as the first line, since a custom resource may well have a field of either name.
    look: /^(warning|error): /,
    what: "a warning or an error of a tool such as kubectl",
    fix: FROM_STDERR,
  },
  {
    look: /^[\w.]+\/\S+ (created|configured|unchanged|serverside-applied)( \((server )?dry run\))?$/m,
    what: "kubectl's report of what it applied, or would apply",
    fix: "Add `-o yaml` to the kubectl command.",
  },
  {
    look: /^Name: {2,}\S+\n(Namespace|Roles|Labels): {2,}/m,
    what: "the output of `kubectl describe`",
    fix: "Pass the output of `kubectl get -o yaml` instead.",
  },
];

/**
 * The manifests alone, each on the line where it was. Any other line of a tool is refused: it can stand in the middle
 * of an object, or tell that some are missing.
 */
export function withoutToolOutput(input: string, file: string | undefined): string {
  const text = normalizeText(input).replace(PULLED, "");
  const [first] = STRAY_LINES.map((stray) => ({ ...stray, at: text.search(stray.look) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at);
  if (!first) return text;
  const [words] = text.slice(first.at, first.at + 100).split("\n");
  const line = 1 + countLineBreaks(text.slice(0, first.at));
  throw badRequest({ path: "", message: `"${words}" is no manifest, but ${first.what}`, fix: first.fix, file, line });
}
