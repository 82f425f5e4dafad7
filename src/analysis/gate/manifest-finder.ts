import { getOrCreate } from "../../objects/plain";
import type { Manifest } from "../../objects/read";
import { countLineBreaks, locate, type Location } from "../../objects/source";
import { groupBy } from "../check/group-by";

/** The lines from where an object begins to where its document ends. */
interface Span {
  readonly manifest: Manifest;
  readonly from: number;
  readonly to: number;
}

function spansOf(manifests: readonly Manifest[]): Span[] {
  return [...groupBy(manifests, ({ source }) => source.document)].flatMap(([document, objects]) => {
    if (!document) return [];
    const to = document.firstLine + countLineBreaks(document.text);
    return objects.map((manifest) => {
      const from = manifest.source.within ? locate(manifest.source, []).line : undefined;
      return { manifest, from: from ?? document.firstLine, to };
    });
  });
}

/** Gives the function that finds the object in which a place lies. */
export function manifestFinder(manifests: readonly Manifest[]): (place: Location) => Manifest | undefined {
  const byFile = groupBy(manifests, ({ source }) => source.file);
  const spansByFile = new Map<string, Span[]>();
  return ({ file, line }) => {
    if (file === undefined) return undefined;
    const inFile = byFile.get(file) ?? [];
    if (line === undefined) return inFile.length === 1 ? inFile[0] : undefined;
    const spans = getOrCreate(spansByFile, file, () => spansOf(inFile));
    return spans.findLast(({ from, to }) => from <= line && line <= to)?.manifest;
  };
}
