import { formatDuration, SECOND } from "../../clock/duration";
import type { Disruption, Figure, FigureName } from "../check/report";

export interface FigureMeaning {
  /** What comes before its value. */
  readonly label: string;
  /** The sentence for when nothing bounds it. */
  readonly unbounded: string;
  readonly worseIf: "more" | "less";
}

function more(label: string, unbounded: string): FigureMeaning {
  return { label, unbounded, worseIf: "more" };
}

function less(label: string, unbounded: string): FigureMeaning {
  return { label, unbounded, worseIf: "less" };
}

function costsOf<D extends Disruption>(what: D): Record<Extract<FigureName, `${D}${string}`>, FigureMeaning> {
  return {
    [`${what}Takes`]: more(`a ${what} takes`, `a ${what} never ends`),
    [`${what}FewestReady`]: less(`the lowest number of Ready pods in a ${what} is`, ""),
    [`${what}Downtime`]: more(`in a ${what}, no pod serves for`, `after a ${what} begins, no pod serves again`),
    [`${what}FailsRequestsFor`]: more(`in a ${what}, requests fail for`, `in a ${what}, requests never stop failing`),
    [`${what}SurvivesLag`]: less(`a ${what} survives a routing lag of`, `a ${what} survives any routing lag`),
  } as Record<Extract<FigureName, `${D}${string}`>, FigureMeaning>;
}

/** In the order shown. */
export const FIGURES: Readonly<Record<FigureName, FigureMeaning>> = {
  readyAfter: more("a new pod is Ready after", "a new pod is never Ready"),
  stopTakes: more("a deleted pod stops after", "a deleted pod never stops"),
  ...costsOf("rollout"),
  ...costsOf("drain"),
  slowestBoot: less("slowest boot that survives", "a boot of any length survives"),
  hungGetsTraffic: more("if hung, gets traffic for", "if hung, never stops getting traffic"),
  hungRestartsAfter: more("if hung, is restarted after", "if hung, is never restarted"),
  sigtermToSigkill: less("from SIGTERM to SIGKILL", "SIGKILL never follows SIGTERM"),
};

export function disruptionOf(name: FigureName): Disruption | undefined {
  return (["rollout", "drain"] as const).find((each) => name.startsWith(each));
}

/** Pods or milliseconds. */
export function amountOf({ pods, milliseconds }: Figure): number {
  return pods ?? milliseconds ?? Infinity;
}

/** Finer than a tenth of a second is the randomness of one seed. What is survived is rounded down. */
export function roundedValue({ name, pods, milliseconds }: Figure): string {
  if (pods !== undefined) return String(pods);
  if (milliseconds === null) return "unbounded";
  if (milliseconds < 100) return milliseconds > 0 && /Downtime|FailsRequests/.test(name) ? `${milliseconds}ms` : "0s";
  const round = /^slowestBoot$|SurvivesLag$/.test(name) ? Math.floor : Math.round;
  return formatDuration((round((milliseconds * 10) / SECOND) * SECOND) / 10);
}

/** Without a capital or a full stop. */
export function sentenceOf(figure: Figure, value = roundedValue(figure)): string {
  const { label, unbounded } = FIGURES[figure.name];
  if (amountOf(figure) === Infinity) return unbounded;
  if (figure.name === "slowestBoot") return `the ${label} is ${value}`;
  return figure.name === "sigtermToSigkill" ? `the time ${label} is ${value}` : `${label} ${value}`;
}

/** Each of these supposes that something takes next to no time, so the truth can only be slower. */
export function isBestCase(guess: string): boolean {
  return /^(boot|sigterm|hook|exit):/.test(guess);
}
