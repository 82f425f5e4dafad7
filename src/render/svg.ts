import { DAY, formatDuration, HOUR, MINUTE, SECOND } from "../clock/duration";
import { Canvas, MARGIN, PLOT_LEFT, PLOT_RIGHT, runsOf, WIDTH } from "./canvas";
import { excerptOf, type Excerpt, type TimelineRange, type TimelineSubject } from "./excerpt";
import { groupsOf, outagesOf, type Group } from "./groups";
import { COLORS } from "./styles";
import { element, shortened, text, tooltip, widthOf } from "./markup";
import { counted } from "./words";

const FONTS = "-apple-system, BlinkMacSystemFont, Segoe UI, Helvetica, Arial, sans-serif";
const AXIS_Y = 90;
const MOST_TICKS = 10;
const ROUND_STEPS = [
  ...[1, 10, 50, 100, 500],
  ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
];

/** By the depth of the row. */
const SIZES = {
  detailed: { rows: [21, 21, 14], fonts: [12, 11, 10], gap: 5, padding: 5, marks: 1 },
  compact: { rows: [13, 12, 0], fonts: [10, 9, 0], gap: 2, padding: 1, marks: 0.65 },
} as const;
type Sizes = (typeof SIZES)[keyof typeof SIZES];

function axis(canvas: Canvas, bottom: number): string[] {
  const least = (canvas.to - canvas.from) / MOST_TICKS;
  const step = ROUND_STEPS.find((each) => each >= least) ?? Math.ceil(least / DAY) * DAY;
  const shapes: string[] = [];
  for (let at = Math.ceil(canvas.from / step) * step; at <= canvas.to; at += step) {
    const x = canvas.x(at);
    shapes.push(
      element("line", { x1: x, x2: x, y1: AXIS_Y, y2: bottom, stroke: COLORS.rule, "stroke-width": 0.7 }),
      ...[AXIS_Y - 6, bottom + 14].map((y) =>
        text(formatDuration(at), x, y, { "text-anchor": "middle", fill: COLORS.faint }),
      ),
    );
  }
  return shapes;
}

/** The user's steps, as flags above the axis. Those at about one time share a flag. */
function steps({ records, from }: Excerpt, canvas: Canvas, bottom: number): string[] {
  const taken = records.filter((record) => record.type === "request.made").filter(({ at }) => at > 0 && at >= from);
  const runs = runsOf(taken, (a, b) => Math.floor(canvas.x(a.at) / 8) === Math.floor(canvas.x(b.at) / 8));
  let wasRaised = false;
  return runs.map((run, index) => {
    const [{ at, verb, target }] = run;
    const x = canvas.x(at);
    const more = run.length > 1 ? ` +${run.length - 1}` : "";
    const labelBefore = (next: (typeof runs)[number] | undefined): string | undefined =>
      [`${verb} ${target}${more}`, verb + more].find(
        (words) => x + 12 + widthOf(words, 11) < (next ? canvas.x(next[0].at) : WIDTH),
      );
    // A flag with no room for its words stands above the next one.
    const isRaised = !wasRaised && !labelBefore(runs[index + 1]);
    const [label, y] = [labelBefore(runs[index + (isRaised ? 2 : 1)]), AXIS_Y - (isRaised ? 34 : 20)];
    wasRaised = isRaised;
    const line = { x1: x, x2: x, y1: AXIS_Y, y2: bottom, stroke: COLORS.ink, "stroke-dasharray": "2 3", opacity: 0.6 };
    const flag = element("path", { d: `M${x.toFixed(1)} ${y}l-4-8h8z`, fill: COLORS.ink });
    const words = label ? text(label, x + 8, y - 1, { "font-weight": 600 }) : "";
    const title = tooltip(`${formatDuration(at)}: ${verb} ${target}${more}`);
    return element("g", {}, title + element("line", line) + flag + words);
  });
}

/** A pod's failed requests: a frame around what the pod was doing at the time. */
function failureFrames({ failures }: Group, canvas: Canvas, top: number, height: number): string[] {
  return outagesOf(failures, canvas.slack).map(({ from, to, requests }) => {
    const cause = failures.find((window) => window.from === from)?.cause;
    const title = `${formatDuration(from)} to ${formatDuration(to)}: ${counted(requests, "request")} failed. ${cause}`;
    return canvas.frame(canvas.x(from), Math.max(canvas.x(to) - canvas.x(from), 2), top + 1, height - 2, title);
  });
}

function drawGroups(
  groups: readonly Group[],
  canvas: Canvas,
  sizes: Sizes,
): { bands: string[]; shapes: string[]; bottom: number } {
  const [bands, shapes]: [string[], string[]] = [[], []];
  let y = AXIS_Y;
  for (const [index, group] of groups.entries()) {
    const height = group.rows.reduce((sum, { depth }) => sum + sizes.rows[depth], 2 * sizes.padding);
    const band = { x: MARGIN - 8, y, width: WIDTH - 2 * MARGIN + 16, height, rx: 4, fill: COLORS.band };
    if (index % 2 === 0) bands.push(element("rect", band));
    shapes.push(...failureFrames(group, canvas, y, height));
    y += sizes.padding;
    for (const { lane, depth } of group.rows) {
      const [middle, x, fontSize] = [y + sizes.rows[depth] / 2, MARGIN + depth * 10, sizes.fonts[depth]];
      const label = shortened(lane.label, Math.floor((PLOT_LEFT - x - 6) / widthOf("n", fontSize)));
      const style = { "font-size": fontSize, ...(depth === 0 ? { "font-weight": 600 } : { fill: COLORS.faint }) };
      shapes.push(
        text(label, x, middle + fontSize * 0.35, style, label === lane.label ? undefined : lane.label),
        ...canvas.spans(lane, middle, sizes.rows[depth] - sizes.gap),
        ...canvas.marks(lane.marks, middle, sizes.marks),
      );
      y += sizes.rows[depth];
    }
    y += sizes.padding;
  }
  return { bands, shapes, bottom: y };
}

function headline({ name, traffics, from, to }: Excerpt): string {
  const failed = traffics.flatMap(({ windows }) => windows).reduce((sum, { requests }) => sum + requests, 0);
  const outcome = failed > 0 ? `: ${counted(failed, "request")} failed` : "";
  return `${shortened(name, 40)}, ${formatDuration(from)} to ${formatDuration(to)}${outcome}`;
}

function footnotes({ gap, guesses }: Excerpt, leftOut: readonly string[]): string[] {
  const ids = guesses.map(({ id }) => id).join(", ");
  return [
    gap,
    leftOut.length > 0 && `Left out: ${leftOut.join(", ")}. Pods with failures are the last to be left out.`,
    guesses.length > 0 && `This rests on ${guesses.length === 1 ? "a guess" : `${guesses.length} guesses`}: ${ids}`,
  ].filter((note) => typeof note === "string");
}

/** A standalone picture of a run, with a lane for each pod and container. It brings its own background. */
export function timelineSvg(subject: TimelineSubject, options?: TimelineRange): string {
  const excerpt = excerptOf(subject, options ?? {});
  const canvas = new Canvas(excerpt.from, excerpt.to);
  const { groups, isCompact, leftOut } = groupsOf(excerpt, canvas.slack);
  const { bands, shapes, bottom } = drawGroups(groups, canvas, SIZES[isCompact ? "compact" : "detailed"]);
  const legend = canvas.legend(bottom + 42);
  const notes = footnotes(excerpt, leftOut);
  const height = legend.bottom + 22 + notes.length * 20;
  const { kubernetesVersion, runtime, seed } = excerpt.simulation.settings;
  const settings = shortened(`Kubernetes ${kubernetesVersion} · ${runtime} · seed ${seed}`, 50);

  const content = [
    tooltip(headline(excerpt)),
    element("defs", {}, canvas.textures.join("\n")),
    element("rect", {
      x: 0.5,
      y: 0.5,
      width: WIDTH - 1,
      height: height - 1,
      rx: 8,
      fill: COLORS.paper,
      stroke: COLORS.rule,
    }),
    text(headline(excerpt), MARGIN, 32, { "font-size": 15, "font-weight": 600 }),
    text(settings, PLOT_RIGHT + 10, 32, { "text-anchor": "end", fill: COLORS.faint }),
    ...bands,
    ...axis(canvas, bottom),
    ...steps(excerpt, canvas, bottom),
    ...shapes,
    ...legend.shapes,
    ...notes.map((note, index) =>
      text(shortened(note, 140), MARGIN, legend.bottom + 26 + index * 20, { fill: COLORS.amber }, note),
    ),
  ];
  const size = { width: WIDTH, height, viewBox: `0 0 ${WIDTH} ${height}` };
  const root = { xmlns: "http://www.w3.org/2000/svg", ...size, role: "img", "font-family": FONTS, "font-size": 11 };
  return `${element("svg", root, `\n${content.join("\n")}\n`)}\n`;
}
