/** What differs from run to run, or names the lab's program in place of the scenario's. */
const BLANKS: [RegExp, string][] = [
  [/[0-9a-f]{8}-[0-9a-f-]{27}/g, "UID"],
  [/ "[0-9a-f]{64}"/g, ""],
  [/\d+\.\d+\.\d+\.\d+:\d+(\/[\w/]*)?/g, "ADDRESS"],
  [/-[bcdfghjklmnpqrstvwxz2456789]{5,10}(?![a-z0-9])/g, "-RANDOM"],
  [/\/puppet \w+ \w+|\/bin\/\w+/g, "COMMAND"],
  [/Container image "[^"]+"/, "Container image IMAGE"],
  [/(failed to resolve reference "[^"]+": ).*/, "$1CAUSE"],
  [/(, available: |was using )\d+\w*/g, "$1AMOUNT"],
  [/Chose "[^"]+" arbitrarily/, "Chose NAME arbitrarily"],
  [/(failed to drain exec process io: )+/, ""],
];

export const blanked = (message: string): string =>
  BLANKS.reduce((text, [pattern, blank]) => text.replace(pattern, blank), message);
