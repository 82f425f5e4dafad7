import {
  Composer,
  CST,
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  Lexer,
  Parser,
  type ScalarTag,
  type Tags,
  visit,
} from "yaml";
import { InputError, LimitError } from "../errors";
import { LIMITS } from "../limits";
import { HELM_HINT, hintFromText } from "./hints";
import { copyData, refuseNesting } from "./plain";
import { countLineBreaks, formatLocation, type Location, type Source } from "./source";

export interface YamlDocument {
  readonly data: unknown;
  readonly source: Source;
}

/** What differs between reading a manifest and reading one of our own files. */
export interface YamlDialect {
  refuse(location: Location, problem: string): never;
  /** Whether a key may come twice in a mapping. If so the last one wins. */
  mayRepeat(key: string, isTopLevel: boolean): boolean;
}

type RefuseAt = (offset: number, problem: string) => never;

/** Needs a digit, where YAML 1.1's own pattern also takes `.` and `e1` for numbers. */
const FLOAT: ScalarTag = {
  tag: "tag:yaml.org,2002:float",
  default: true,
  test: /^[-+]?(?:\.\d+|\d[\d_]*(?:\.[\d_]*)?)(?:[eE][-+]?\d+)?$/,
  resolve: (text) => (Number.isFinite(Number(text.replaceAll("_", ""))) ? Number(text.replaceAll("_", "")) : text),
};

/** kubectl has YAML 1.1's booleans and octals, but leaves timestamps and `12:30` as strings. */
function kubectlTags(tags: Tags): Tags {
  const kept = tags.filter((tag) => {
    if (typeof tag === "string") return true;
    return /:(map|seq|str|null|bool|int|merge)$/.test(tag.tag) && tag.format !== "TIME";
  });
  return [...kept, FLOAT];
}

/** The parser's tokens, checked as they come so that a hostile text is refused before it has cost much. */
function* tokensOf(text: string, name: string, refuseAt: RefuseAt): Generator<CST.Token> {
  const parser = new Parser();
  let references = 0;
  let previous = "";
  for (const lexeme of new Lexer().lex(text)) {
    const isSyntax = previous !== CST.SCALAR;
    if (isSyntax && lexeme === "{" && previous === "{") refuseAt(parser.offset, `unexpected "{{". ${HELM_HINT}`);
    if (isSyntax && (lexeme[0] === "*" || lexeme[0] === "&") && ++references > LIMITS.aliasExpansion) {
      throw new LimitError(`${name} has more than ${LIMITS.aliasExpansion} anchors and aliases`);
    }
    yield* parser.next(lexeme);
    // The stack also holds the document and the current scalar.
    if (parser.stack.length > LIMITS.nesting + 2) refuseNesting(name);
    previous = isSyntax ? lexeme : "";
  }
  yield* parser.end();
}

/** The yaml package has a check for repeated keys, but it takes quadratic time. */
function checkNodes(document: Document.Parsed, dialect: YamlDialect, refuseAt: RefuseAt): void {
  const anchors = new Set<string | undefined>();
  visit(document, (_, node) => {
    if (isAlias(node) && !anchors.has(node.source)) {
      refuseAt(node.range?.[0] ?? 0, `no anchor is named "${node.source}". Quote a value that starts with "*".`);
    }
    if (isNode(node)) anchors.add(node.anchor);
    if (!isMap(node)) return;
    const seen = new Set<unknown>();
    for (const { key } of node.items) {
      if (!isScalar(key)) return refuseAt(node.range?.[0] ?? 0, "a key must be a plain value, not a list or mapping.");
      const isTopLevel = node === document.contents;
      if (seen.has(key.value) && !dialect.mayRepeat(String(key.value), isTopLevel)) {
        const fix = isTopLevel ? ' Is a "---" line missing between two documents?' : "";
        refuseAt(key.range?.[0] ?? 0, `the key "${String(key.value)}" comes twice.${fix}`);
      }
      seen.add(key.value);
    }
  });
}

function toData(document: Document.Parsed, name: string, refuseAt: RefuseAt): unknown {
  try {
    return document.toJS({ maxAliasCount: LIMITS.aliasExpansion });
  } catch (error) {
    // These are how the yaml package meets too many aliases, and a mapping that merges itself.
    if (error instanceof ReferenceError || error instanceof RangeError) {
      throw new LimitError(`${name} expands its aliases more than ${LIMITS.aliasExpansion} times`);
    }
    return refuseAt(document.range[0], `${error instanceof Error ? error.message : String(error)}.`);
  }
}

/** The documents of a YAML or JSON text, without the empty ones. */
export function readDocuments(input: string, file: string | undefined, dialect: YamlDialect): YamlDocument[] {
  const name = file ?? "the input";
  if (input.length > LIMITS.inputCharacters) {
    throw new LimitError(`${name} has ${input.length} characters, and the limit is ${LIMITS.inputCharacters}`);
  }
  if (input.includes("\0"))
    dialect.refuse({ file }, "the text is not UTF-8. If it was saved as UTF-16, save it again.");
  // Joined files have byte-order marks on later lines too.
  const text = input.replace(/\r\n?/g, "\n").replace(/^\ufeff/gm, "");
  const refuseAt: RefuseAt = (offset, problem) =>
    dialect.refuse({ file, line: 1 + countLineBreaks(text.slice(0, offset)) }, problem);

  const composer = new Composer({ version: "1.1", customTags: kubectlTags, uniqueKeys: false, logLevel: "error" });
  const documents: YamlDocument[] = [];
  const budget = { used: 0 };
  let [start, firstLine] = [0, 1];
  for (const document of composer.compose(tokensOf(text, name, refuseAt), true, text.length)) {
    const [error] = document.errors;
    if (error) {
      const lineStart = text.lastIndexOf("\n", error.pos[0] - 1) + 1;
      const [line = ""] = text.slice(lineStart).split("\n", 1);
      refuseAt(error.pos[0], `not valid YAML: ${error.message.slice(0, 200)}. ${hintFromText(line) ?? ""}`.trim());
    }
    checkNodes(document, dialect, refuseAt);
    const data = copyData(toData(document, name, refuseAt), name, budget);
    const own = text.slice(start, (start = document.range[2]));
    if (data !== null) documents.push({ data, source: { file, document: { text: own, firstLine } } });
    firstLine += countLineBreaks(own);
  }
  return documents;
}

/** Reads a scenario or behaviour file. These can hold manifests, so their scalars are kubectl's too: `off` is false. */
export function readYaml(text: string, filename?: string): YamlDocument[] {
  return readDocuments(text, filename, {
    refuse: (location, problem) => {
      throw new InputError(formatLocation(location), problem);
    },
    mayRepeat: () => false,
  });
}
