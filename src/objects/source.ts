import { isAlias, isMap, isNode, isScalar, isSeq, parseDocument } from "yaml";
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

const trees = new WeakMap<Text, ReturnType<typeof parseDocument>>();

export function countLineBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

function stepsOf(path: string): string[] {
  return Array.from(path.matchAll(/\[([^\]]*)\]|[^.[]+/g), ([name, inBrackets]) => inBrackets ?? name);
}

function offsetOf(document: Text, steps: readonly PropertyKey[]): number {
  const tree = trees.get(document) ?? parseDocument(document.text, { uniqueKeys: false, prettyErrors: false });
  trees.set(document, tree);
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
  return offset;
}

/** The line of a field such as `spec.containers[0].image` or, if it is absent, of the nearest field around it. */
export function locate(source: Source | undefined, path: string | readonly PropertyKey[]): Location {
  const { file, document, within = "" } = source ?? {};
  const named = file === undefined ? {} : { file };
  if (!document) return named;
  const offset = offsetOf(document, [...stepsOf(within), ...(typeof path === "string" ? stepsOf(path) : path)]);
  return { ...named, line: document.firstLine + countLineBreaks(document.text.slice(0, offset)) };
}

/** `pod.yaml:12`, or as much of it as is known. */
export function formatLocation({ file, line }: Location): string {
  if (line === undefined) return printable(file ?? "");
  return file === undefined ? `line ${line}` : `${printable(file)}:${line}`;
}
