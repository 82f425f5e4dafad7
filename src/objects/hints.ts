// Likely fixes for the mistakes that people make in files.

function editDistance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let row = 0; row < a.length; row++) {
    let left = row + 1;
    const current = [left];
    for (let column = 0; column < b.length; column++) {
      const replace = (above[column] ?? 0) + (a[row] === b[column] ? 0 : 1);
      current.push((left = Math.min(replace, left + 1, (above[column + 1] ?? 0) + 1)));
    }
    above = current;
  }
  return above[b.length] ?? 0;
}

/** `Did you mean "readinessProbe"?`, if a candidate is close enough to be the word misspelt. */
export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  let closest: string | undefined;
  let least = word.length < 4 ? 2 : word.length < 12 ? 3 : 4;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) >= least) continue;
    const distance = editDistance(word.toLowerCase(), candidate.toLowerCase());
    if (distance < least) [closest, least] = [candidate, distance];
  }
  return closest === undefined ? undefined : `Did you mean "${closest}"?`;
}

export const HELM_HINT = "This looks like an unrendered Helm template: pass the output of `helm template` instead.";

const LOOKS: readonly (readonly [RegExp, string])[] = [
  [/\{\{/, HELM_HINT],
  [/\$\{?[A-Z_]/, "This looks like a variable that nothing has substituted: run envsubst first."],
  [/[\u00a0\u2000-\u200b\u202f\u3000\ufeff]/, "It holds a no-break or invisible space: retype it with plain spaces."],
  [/[\u2018\u2019\u201c\u201d]/, "It holds curly quotes: retype them as straight ones."],
  // eslint-disable-next-line no-control-regex -- a colour begins with ESC
  [/\x1b\[/, "It holds a terminal's colour codes: turn off the colours of the tool that printed it."],
  [/^NAME(SPACE)? {3,}[A-Z]/, "This looks like a table of `kubectl get`: add `-o yaml` to that command."],
  [/^\s*```/, "It holds a Markdown code fence: remove it."],
  [/^\s*\/[/*]/, "It holds a comment that neither JSON nor YAML allows: remove it."],
];

/** What the text at fault gives away about how it came to be wrong. */
export function hintFromText(text: string): string | undefined {
  return LOOKS.find(([look]) => look.test(text))?.[1];
}
