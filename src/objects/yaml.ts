import {
  Composer,
  CST,
  type Document,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  Lexer,
  Parser,
  type YAMLError,
  type YAMLMap,
} from "yaml";
import { InputError, LimitError } from "../errors";
import { LIMITS } from "../limits";
import { HELM_HINT, hintFromText } from "./hints";
import { copyData, refuseNesting } from "./plain";
import { countLineBreaks, formatLocation, type Location, type Source } from "./source";
import { normalizeText } from "./text";
import { kubectlTags } from "./yaml-tags";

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

/** How many values aliases may add to one text. It is about where kubectl's own parser starts to refuse. */
const MOST_ALIASED_VALUES = 40 * LIMITS.aliasExpansion;

const NOT_TEXT =
  "the text is not UTF-8: it holds NUL characters, as UTF-16 does. Save the file as UTF-8, or as UTF-16 with " +
  "a byte-order mark. In code, pass its bytes: readFileSync(path), with no encoding.";

/** Whether the document so far is a whole `{…}` or `[…]`. */
function hasWholeJsonValue({ stack: [document, open] }: Parser): boolean {
  // The parser has closed it already, if a blank line followed.
  if (!document) return true;
  const root = open ?? (document.type === "document" ? document.value : undefined);
  return root?.type === "flow-collection" && root.end.length > 0;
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
    // JSON values one after another, as jq prints them, are a document each.
    if (isSyntax && (lexeme === "{" || lexeme === "[") && hasWholeJsonValue(parser)) {
      yield* parser.end();
      yield* parser.next(CST.DOCUMENT);
    }
    yield* parser.next(lexeme);
    // The stack also holds the document and the current scalar.
    if (parser.stack.length > LIMITS.nesting + 2) refuseNesting(name);
    previous = isSyntax ? lexeme : "";
  }
  yield* parser.end();
}

/** The yaml package has a check for repeated keys, but it takes quadratic time. */
function checkKeys(map: YAMLMap, isTopLevel: boolean, dialect: YamlDialect, refuseAt: RefuseAt): void {
  const seen = new Set<unknown>();
  for (const { key } of map.items) {
    if (isAlias(key)) continue;
    if (!isScalar(key)) return refuseAt(map.range?.[0] ?? 0, "a key must be a plain value, not a list or mapping.");
    if (seen.has(key.value) && !dialect.mayRepeat(String(key.value), isTopLevel)) {
      const fix = isTopLevel ? ' Is a "---" line missing between two documents?' : "";
      refuseAt(key.range?.[0] ?? 0, `the key "${String(key.value)}" comes twice.${fix}`);
    }
    seen.add(key.value);
  }
}

/**
 * Checks a document's keys and aliases, and says how many values the aliases add, without expanding them.
 * The yaml package's `maxAliasCount` counts uses and not sizes, so it misses many copies of one large mapping.
 */
function checkDocument({ contents }: Document.Parsed, dialect: YamlDialect, refuseAt: RefuseAt): number {
  const anchorSizes = new Map<string, number>();
  let added = 0;
  const sizeOf = (node: unknown): number => {
    if (isPair(node)) return sizeOf(node.key) + sizeOf(node.value);
    if (isAlias(node)) {
      const size =
        anchorSizes.get(node.source) ??
        refuseAt(node.range?.[0] ?? 0, `no anchor is named "${node.source}". Quote a value that starts with "*".`);
      added += size;
      return size;
    }
    if (!isNode(node)) return 1;
    if (isMap(node)) checkKeys(node, node === contents, dialect, refuseAt);
    // An alias inside its own anchor never ends.
    if (node.anchor) anchorSizes.set(node.anchor, Infinity);
    const children: readonly unknown[] = isCollection(node) ? node.items : [];
    const size = children.reduce<number>((sum, child) => sum + sizeOf(child), 1);
    if (node.anchor) anchorSizes.set(node.anchor, size);
    return size;
  };
  sizeOf(contents);
  return added;
}

function toData(document: Document.Parsed, refuseAt: RefuseAt): unknown {
  try {
    return document.toJS({ maxAliasCount: -1 });
  } catch (error) {
    return refuseAt(document.range[0], `${error instanceof Error ? error.message : String(error)}.`);
  }
}

function describeSyntaxError({ message, pos: [offset] }: YAMLError, text: string): string {
  const [line = ""] = text.slice(text.lastIndexOf("\n", offset - 1) + 1).split("\n", 1);
  const fix = /Missing closing|sufficiently indented/.test(message)
    ? "If it goes on over several lines, indent them deeper than its key: YAML asks for that, though kubectl does not."
    : "";
  return `not valid YAML: ${message.slice(0, 200)}. ${hintFromText(line) ?? fix}`.trim();
}

/** The documents of a YAML or JSON text, without the empty ones. */
export function readDocuments(input: string, file: string | undefined, dialect: YamlDialect): YamlDocument[] {
  const name = file ?? "the input";
  if (input.length > LIMITS.inputCharacters) {
    throw new LimitError(`${name} has ${input.length} characters, and the limit is ${LIMITS.inputCharacters}`);
  }
  if (input.includes("\0")) dialect.refuse({ file }, NOT_TEXT);
  const text = normalizeText(input);
  const refuseAt: RefuseAt = (offset, problem) =>
    dialect.refuse({ file, line: 1 + countLineBreaks(text.slice(0, offset)) }, problem);

  const composer = new Composer({
    version: "1.1",
    customTags: kubectlTags,
    merge: false,
    uniqueKeys: false,
    strict: false,
    logLevel: "error",
  });
  const documents: YamlDocument[] = [];
  let aliased = 0;
  let [start, firstLine] = [0, 1];
  for (const document of composer.compose(tokensOf(text, name, refuseAt), true, text.length)) {
    const [error] = document.errors;
    if (error) refuseAt(error.pos[0], describeSyntaxError(error, text));
    aliased += checkDocument(document, dialect, refuseAt);
    if (aliased > MOST_ALIASED_VALUES) {
      throw new LimitError(`${name} has aliases that expand to more than ${MOST_ALIASED_VALUES} values`);
    }
    const data = copyData(toData(document, refuseAt), name);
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
