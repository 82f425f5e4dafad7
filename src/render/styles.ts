// How each state and instant is drawn. No two differ by colour alone: each has its own texture, weight or shape.

export const COLORS = {
  paper: "#ffffff",
  band: "#f6f8fa",
  rule: "#d8dee4",
  ink: "#1f2328",
  faint: "#59636e",
  green: "#1a7f37",
  blue: "#0969da",
  amber: "#9a6700",
  orange: "#bc4c00",
  purple: "#8250df",
  red: "#cf222e",
} as const;

export interface SpanStyle {
  readonly legend: string;
  readonly fill: string;
  readonly stroke: string;
  /** A path that tiles a square of 6. */
  readonly texture?: string;
  readonly isDashed?: boolean;
  readonly isThin?: boolean;
  readonly isDark?: boolean;
}

const RISING = "M-1 1l2-2M0 6l6-6M5 7l2-2";
const FALLING = "M-1 5l2 2M0 0l6 6M5-1l2 2";
const { paper, faint, green, blue, amber, orange, purple, red, ink } = COLORS;

const spanStyles = {
  pending: { legend: "Pending", fill: paper, stroke: faint, isDashed: true },
  notReady: { legend: "not Ready", fill: "#fff3c4", stroke: amber, texture: "M2 3h2" },
  ready: { legend: "Ready", fill: green, stroke: green, isDark: true },
  cordoned: { legend: "cordoned", fill: "#d3f5db", stroke: green, texture: "M0 3h6" },
  leaving: { legend: "Terminating, still Ready", fill: "#d3f5db", stroke: green, texture: RISING },
  terminating: { legend: "Terminating, not Ready", fill: "#eaeef2", stroke: faint, texture: "M0 3h6M3 0v6" },
  ended: { legend: "ended", fill: "#afb8c1", stroke: "#afb8c1", isThin: true },
  booting: { legend: "booting", fill: paper, stroke: blue },
  running: { legend: "running", fill: "#c8e4ff", stroke: "#c8e4ff" },
  hung: { legend: "hung", fill: "#ffebe9", stroke: red, texture: RISING + FALLING },
  hook: { legend: "hook", fill: "#f1e5ff", stroke: purple, texture: "M3 0v6" },
  stopping: { legend: "stopping", fill: "#ffe7d1", stroke: orange, texture: FALLING },
  spare: { legend: "unused grace", fill: "none", stroke: faint, isDashed: true, isThin: true },
  backOff: { legend: "back-off", fill: "#ffebe9", stroke: red, isDashed: true, texture: "M3 2v2" },
  probing: { legend: "probe under way", fill: paper, stroke: faint, isThin: true },
  down: { legend: "off, or cut off", fill: "#424a53", stroke: ink, texture: FALLING, isDark: true },
  failing: { legend: "requests fail", fill: red, stroke: red, texture: RISING, isDark: true },
  dense: { legend: "changes too dense to draw", fill: "#d8dee4", stroke: ink, texture: "M1.5 0v6M4.5 0v6" },
} satisfies Record<string, SpanStyle>;

export type SpanKind = keyof typeof spanStyles;
export const SPAN_STYLES: Readonly<Record<SpanKind, SpanStyle>> = spanStyles;

export interface MarkStyle {
  readonly legend: string;
  readonly color: string;
  /** Centred on the origin. */
  readonly path: string;
  readonly isOutline?: boolean;
}

const markStyles = {
  passed: { legend: "probe passes", color: green, path: "M-2.5 0a2.5 2.5 0 105 0a2.5 2.5 0 10-5 0" },
  failed: { legend: "probe fails", color: red, path: "M-3-3l6 6M-3 3l6-6", isOutline: true },
  hookFailed: { legend: "hook fails", color: purple, path: "M-6-6l12 12M-6 6l12-12M0-7v14", isOutline: true },
  signal: { legend: "stop signal", color: orange, path: "M-6-10h12l-6 11z" },
  deadline: { legend: "grace deadline", color: ink, path: "M-4-7h4v14h-4", isOutline: true },
  exited: { legend: "exit 0", color: ink, path: "M-4-4h8v8h-8z" },
  crashed: { legend: "exit with an error", color: red, path: "M0-7l7 7l-7 7l-7-7z" },
  killed: {
    legend: "SIGKILL",
    color: red,
    path: "M0-9l2.6 5.4l6 .8l-4.4 4.2l1.1 6l-5.3-2.9l-5.3 2.9l1.1-6l-4.4-4.2l6-.8z",
  },
  restarted: { legend: "kubelet restarts", color: purple, path: "M-6 6h12l-6-12z" },
} satisfies Record<string, MarkStyle>;

export type MarkKind = keyof typeof markStyles;
export const MARK_STYLES: Readonly<Record<MarkKind, MarkStyle>> = markStyles;
