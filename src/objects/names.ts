// The syntax of names and labels. Each check gives the server's complaints (apimachinery's validation.go), or none.

type Check = (text: string) => string[];

function syntax(longest: number, pattern: string, description: string, examples: readonly string[]): Check {
  const regex = new RegExp(`^(?:${pattern})$`);
  const shown = examples.map((example) => `'${example}', `).join(" or ");
  const complaint = `${description} (e.g. ${shown}regex used for validation is '${pattern}')`;
  return (text) => {
    if (text.length > longest) return [`must be no more than ${longest} characters`];
    return regex.test(text) ? [] : [complaint];
  };
}

const DNS_LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
const NAME_PART = "([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]";
const ALPHANUMERIC_ENDS = "and must start and end with an alphanumeric character";

const checkLabelSyntax = syntax(
  63,
  DNS_LABEL,
  `a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', ${ALPHANUMERIC_ENDS}`,
  ["my-name", "123-abc"],
);

export const checkDnsSubdomain = syntax(
  253,
  `${DNS_LABEL}(\\.${DNS_LABEL})*`,
  `a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', ${ALPHANUMERIC_ENDS}`,
  ["example.com"],
);

export function checkDnsLabel(text: string): string[] {
  const hasOnlyDotsWrong = text.includes(".") && checkDnsSubdomain(text).length === 0;
  return hasOnlyDotsWrong ? ["must not contain dots"] : checkLabelSyntax(text);
}

export const checkConfigKey = syntax(
  253,
  "[-._a-zA-Z0-9]+",
  "a valid config key must consist of alphanumeric characters, '-', '_' or '.'",
  ["key.name", "KEY_NAME", "key-name"],
);

export const checkServiceName = syntax(
  63,
  "[a-z]([-a-z0-9]*[a-z0-9])?",
  "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an alphabetic character, and end with an alphanumeric character",
  ["my-name", "abc-123"],
);

export const checkLabelValue = syntax(
  63,
  `(${NAME_PART})?`,
  `a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', ${ALPHANUMERIC_ENDS}`,
  ["MyValue", "my_value", "12345"],
);

const checkNamePart = syntax(
  63,
  NAME_PART,
  `must consist of alphanumeric characters, '-', '_' or '.', ${ALPHANUMERIC_ENDS}`,
  ["MyName", "my.name", "123-abc"],
);

/** A label's key, and the like: a name with an optional DNS prefix. */
export function checkQualifiedName(text: string): string[] {
  const slash = text.indexOf("/");
  const prefix = slash < 0 ? [] : checkDnsSubdomain(text.slice(0, slash));
  return [
    ...prefix.map((complaint) => `prefix part ${complaint}`),
    ...checkNamePart(text.slice(slash + 1)).map((complaint) => `name part ${complaint}`),
  ];
}

export function checkPortName(text: string): string[] {
  return [
    text.length > 15 && "must be no more than 15 characters",
    !/^[-a-z0-9]+$/.test(text) && "must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)",
    !/[a-z]/.test(text) && "must contain at least one letter (a-z)",
    text.includes("--") && "must not contain consecutive hyphens",
    /^-|-$/.test(text) && "must not begin or end with a hyphen",
  ].filter((complaint) => complaint !== false);
}

/** The least that any name must meet, since it is part of a URL. */
export function checkPathSegment(text: string): string[] {
  if (text === "." || text === "..") return [`may not be '${text}'`];
  return ["/", "%"]
    .filter((character) => text.includes(character))
    .map((character) => `may not contain '${character}'`);
}
