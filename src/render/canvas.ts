import { formatDuration } from "../clock/duration";
import type { Lane, Mark, Span } from "./lanes";
import { COLORS, MARK_STYLES, SPAN_STYLES, type MarkKind, type SpanKind } from "./styles";
import { element, text, tooltip, widthOf } from "./markup";
import { counted } from "./words";

export const WIDTH = 920;
export const MARGIN = 20;
export const PLOT_LEFT = 206;
export const PLOT_RIGHT = WIDTH - MARGIN - 10;

/** In pixels: narrower spans and closer marks are folded, which bounds a lane's size however long the run. */
const NARROW = 4;
const CLOSE = 7;

/** Splits a list wherever an item does not join the one before it. */
export function runsOf<T>(items: readonly T[], joins: (before: T, item: T) => boolean): [T, ...T[]][] {
  const runs: [T, ...T[]][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && joins(run.at(-1) as T, item)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}

/** Draws spans and marks against time, and remembers which kinds it drew, for the legend. */
export class Canvas {
  readonly #spanKinds = new Set<SpanKind>();
  readonly #markKinds = new Set<MarkKind>();
  #hasFoldedMarks = false;
  #hasFrames = false;

  constructor(
    readonly from: number,
    readonly to: number,
  ) {}

  /** A time too short to be told apart. */
  get slack(): number {
    return ((this.to - this.from) * CLOSE) / (PLOT_RIGHT - PLOT_LEFT);
  }

  x(at: number): number {
    const share = (at - this.from) / Math.max(this.to - this.from, 1);
    return PLOT_LEFT + Math.min(Math.max(share, 0), 1) * (PLOT_RIGHT - PLOT_LEFT);
  }

  spans({ spans: all, marks }: Lane, y: number, height: number): string[] {
    const visible = all.filter(({ from, to }) => to > this.from && from <= this.to);
    const taken = [...new Set(marks.map(({ at }) => Math.round(this.x(at))))];
    const isNarrow = ({ from, to }: Span): boolean => this.x(to) - this.x(from) < NARROW;
    const joins = (a: Span, b: Span): boolean => isNarrow(a) && isNarrow(b) && this.x(b.from) - this.x(a.to) < NARROW;
    return runsOf(visible, joins).flatMap((run) => {
      if (run.length <= 3) return run.map((span) => this.#span(span, y, height, taken));
      const [{ kind, from }] = run;
      const isUniform = run.every((span) => span.kind === kind);
      const label = counted(run.length, isUniform ? "time" : "change");
      return this.#span(
        { kind: isUniform ? kind : "dense", from, to: run.at(-1)?.to ?? from, label },
        y,
        height,
        taken,
      );
    });
  }

  marks(all: readonly Mark[], y: number, scale: number): string[] {
    const visible = all.filter(({ at }) => at >= this.from && at <= this.to).sort((a, b) => a.at - b.at);
    return (Object.keys(MARK_STYLES) as MarkKind[]).flatMap((kind) => {
      const ofKind = visible.filter((mark) => mark.kind === kind);
      return runsOf(ofKind, (a, b) => this.x(b.at) - this.x(a.at) < CLOSE).map((run) => {
        const [{ at, title }, lastAt] = [run[0], run.at(-1)?.at ?? 0];
        const more = run.length > 1 ? ` (the first of ${run.length}, until ${formatDuration(lastAt)})` : "";
        const shapes = this.#glyphs(kind, this.x(at), this.x(lastAt), y, scale);
        return element("g", {}, tooltip(`${formatDuration(at)}: ${title}${more}`) + shapes);
      });
    });
  }

  frame(x: number, width: number, y: number, height: number, title: string): string {
    this.#hasFrames = true;
    const paint = { fill: COLORS.red, "fill-opacity": 0.12, stroke: COLORS.red };
    return element("rect", { x, y, width, height, rx: 2, ...paint }, tooltip(title));
  }

  /** Call it last: it has only what has been drawn. */
  legend(top: number): { shapes: string[]; bottom: number } {
    const shapes: string[] = [];
    let [x, y] = [MARGIN, top];
    const add = (words: string, size: number, draw: () => string): void => {
      const width = size + 6 + widthOf(words, 11);
      if (x + width > WIDTH - MARGIN) [x, y] = [MARGIN, y + 20];
      shapes.push(draw(), text(words, x + size + 6, y + 4, { fill: COLORS.faint }));
      x += width + 12;
    };
    for (const kind of Object.keys(SPAN_STYLES) as SpanKind[])
      if (this.#spanKinds.has(kind)) add(SPAN_STYLES[kind].legend, 22, () => this.#bar(kind, x, 22, y, 12));
    const framed = "requests to this pod fail";
    if (this.#hasFrames) add(framed, 12, () => this.frame(x, 12, y - 8, 16, framed));
    if (this.#markKinds.size > 0 && y === top) [x, y] = [MARGIN, y + 22];
    for (const kind of Object.keys(MARK_STYLES) as MarkKind[])
      if (this.#markKinds.has(kind))
        add(MARK_STYLES[kind].legend, 12, () => this.#glyphs(kind, x + 6, x + 6, y + (kind === "signal" ? 4 : 0), 0.9));
    if (this.#hasFoldedMarks) add("many in a row", 30, () => this.#glyphs("passed", x + 3, x + 27, y, 1));
    return { shapes, bottom: y };
  }

  get textures(): string[] {
    return [...this.#spanKinds].flatMap((kind) => {
      const { texture, fill, stroke, isDark } = SPAN_STYLES[kind];
      if (!texture) return [];
      const lines = element("path", { d: texture, stroke: isDark ? COLORS.paper : stroke, opacity: 0.3 });
      const tile = { id: `kubelet-sim-${kind}`, width: 6, height: 6, patternUnits: "userSpaceOnUse" };
      return element("pattern", tile, element("rect", { width: 6, height: 6, fill }) + lines);
    });
  }

  /** @param taken Where marks stand, which a label must keep clear of. */
  #span({ kind, from, to, label }: Span, y: number, height: number, taken: readonly number[]): string {
    const { isThin, isDark, fill, texture } = SPAN_STYLES[kind];
    const [x, width] = [this.x(from), Math.max(this.x(to) - this.x(from), 2)];
    const when = to > this.to ? `from ${formatDuration(from)}` : `${formatDuration(from)} to ${formatDuration(to)}`;
    const fontSize = Math.min(10, height - 2);
    const room = Math.min(width - 2, ...taken.map((mark) => 2 * Math.abs(mark - x - width / 2) - 6));
    const fitting = [label, label.replace(/, .*| failed$/, "")].find((words) => widthOf(words, fontSize) < room);
    const halo = texture && { stroke: fill, "stroke-width": 3, "paint-order": "stroke", "stroke-linejoin": "round" };
    const style = { "font-size": fontSize, "text-anchor": "middle", fill: isDark ? COLORS.paper : COLORS.ink, ...halo };
    const baseline = isThin ? y - 4 : y + fontSize * 0.35;
    const words = fitting && (!isThin || kind === "ended") ? text(fitting, x + width / 2, baseline, style) : "";
    return element("g", {}, tooltip(`${when}: ${label}`) + this.#bar(kind, x, width, y, height) + words);
  }

  #bar(kind: SpanKind, x: number, width: number, y: number, fullHeight: number): string {
    this.#spanKinds.add(kind);
    const { isThin, isDashed, stroke, texture } = SPAN_STYLES[kind];
    const height = isThin ? 3 : fullHeight;
    const fill = texture ? `url(#kubelet-sim-${kind})` : SPAN_STYLES[kind].fill;
    const outline = { stroke, "stroke-width": 0.8, "stroke-dasharray": isDashed && "3 2" };
    return element("rect", { x, y: y - height / 2, width, height, rx: 2, fill, ...outline });
  }

  /** One mark, or the first and last of many with a line between them. */
  #glyphs(kind: MarkKind, left: number, right: number, y: number, scale: number): string {
    this.#markKinds.add(kind);
    const { path, color, isOutline } = MARK_STYLES[kind];
    const paint = isOutline
      ? { fill: "none", stroke: color, "stroke-width": 1.6 }
      : { fill: color, stroke: COLORS.paper, "stroke-width": 0.8 };
    const glyph = (x: number): string =>
      element("path", { d: path, transform: `translate(${x.toFixed(1)} ${y}) scale(${scale})`, ...paint });
    if (right - left < 2) return glyph(left);
    this.#hasFoldedMarks ||= right - left > CLOSE;
    const line = { x1: left, x2: right, y1: y, y2: y, stroke: color, "stroke-dasharray": kind !== "passed" && "2 1" };
    return element("line", { ...line, "stroke-width": 1.5 }) + glyph(left) + glyph(right);
  }
}
