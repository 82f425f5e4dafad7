import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import { printable } from "../escape";

/** Where a document came from. Its syntax tree is not kept: only an error needs it, and parses the text again. */
export interface Source {
  readonly file?: string;
  readonly document?: { readonly text: string; readonly firstLine: number };
  /** The path of an object within its document, such as `items[2]` in a List. */
  readonly within?: string;
}

export interface Location {
  readonly file?: string;
  readonly line?: number;
}

type Text = NonNullable<Source["document"]>;

interface Parsed {
  readonly tree: ReturnType<typeof parseDocument>;
  /** One document can be a List of a whole cluster. */
  readonly lines: LineCounter;
}

const parsedTexts = new WeakMap<Text, Parsed>();

export function countLineBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

function stepsOf(path: string): string[] {
  return Array.from(path.matchAll(/\[([^\]]*)\]|[^.[]+/g), ([name, inBrackets]) => inBrackets ?? name);
}

function parse({ text }: Text): Parsed {
  const lines = new LineCounter();
  lines.addNewLine(0);
  for (const { index } of text.matchAll(/\n/g)) lines.addNewLine(index + 1);
  return { tree: parseDocument(text, { uniqueKeys: false, prettyErrors: false }), lines };
}

function lineOf(document: Text, steps: readonly PropertyKey[]): number {
  const parsed = parsedTexts.get(document) ?? parse(document);
  parsedTexts.set(document, parsed);
  const { tree, lines } = parsed;
  let node: unknown = tree.contents;
  let offset = tree.contents?.range?.[0] ?? 0;
  for (const step of steps) {
    if (isAlias(node)) node = node.resolve(tree);
    const pair = isMap(node) ? node.items.findLast(({ key }) => isScalar(key) && key.source === step) : undefined;
    const start = isSeq(node) ? node.items[Number(step)] : pair?.key;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
    node = pair ? pair.value : start;
  }
  return document.firstLine + lines.linePos(offset).line - 1;
}

/** The line of a field such as `spec.containers[0].image` or, if it is absent, of the nearest field around it. */
export function locate(source: Source | undefined, path: string | readonly PropertyKey[]): Location {
  const { file, document, within = "" } = source ?? {};
  const named = file === undefined ? {} : { file };
  if (!document) return named;
  const line = lineOf(document, [...stepsOf(within), ...(typeof path === "string" ? stepsOf(path) : path)]);
  return { ...named, line };
}

/** `pod.yaml:12`, or as much of it as is known. */
export function formatLocation({ file, line }: Location): string {
  if (line === undefined) return printable(file ?? "");
  return file === undefined ? `line ${line}` : `${printable(file)}:${line}`;
}
