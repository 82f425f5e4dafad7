import { formatDuration } from "../../clock/duration";
import { scaled } from "../../controllers/workloads/templates";
import { fieldAt } from "../../objects/plain";
import { capitalized, counted } from "../../render/words";
import type { Expectation } from "../../simulation/behavior-file";
import { isHook } from "../check/helm";
import type { Workload } from "../check/inventory";
import type { Figure, FigureName, Finding, FindingId } from "../check/report";
import { surroundingsOf } from "../check/surroundings";
import type { Survey, TriedWorkload } from "../check/survey";
import { FEWEST_NODES, replicasOf } from "../check/trials/full-size";
import { amountOf, disruptionOf, FIGURES, isBestCase, sentenceOf } from "./figures";
import { fitsWorkload } from "./matching";

// Judges a workload's figures by the entries of `expect` that fit it.

type LimitName = Exclude<keyof Expectation, "match">;

interface Limit {
  readonly rule: FindingId;
  readonly figures: readonly FigureName[];
  readonly fix: string;
}

const LIMITS: Readonly<Record<LimitName, Limit>> = {
  readyWithin: {
    rule: "ready-too-slow",
    figures: ["readyAfter"],
    fix: "Shorten the delays and periods of the startup and readiness probes, or make the app start faster.",
  },
  stopsWithin: {
    rule: "stop-too-slow",
    figures: ["stopTakes"],
    fix: "Shorten the preStop hook, or have the app exit sooner on SIGTERM.",
  },
  rollsOutWithin: {
    rule: "rollout-too-slow",
    figures: ["rolloutTakes"],
    fix: "Replace more pods at a time, with `maxSurge` or `maxUnavailable`, or make each pod Ready sooner.",
  },
  minReady: {
    rule: "too-few-ready",
    figures: ["rolloutFewestReady", "drainFewestReady"],
    fix: "Run more replicas, use RollingUpdate with a lower `maxUnavailable`, and add a PodDisruptionBudget for drains.",
  },
  survivesRoutingLag: {
    rule: "lag-not-survived",
    figures: ["rolloutSurvivesLag", "drainSurvivesLag"],
    fix: "Keep a Ready pod serving throughout, and give it a preStop hook that sleeps for longer than the lag.",
  },
};

/** A limit as one entry sets it. */
interface Bound {
  readonly name: LimitName;
  /** Pods or milliseconds. */
  readonly amount: number;
  readonly text: string;
  /** The entry names this workload, and so must have meant the limit to apply. */
  readonly isNamed: boolean;
}

type Verdict = Pick<Finding, "id" | "level" | "evidence" | "fix" | "guesses">;

/** As many as rollouts and drains are tried with. */
function podsOf(workload: Workload, { inventory, options }: Survey): number {
  if (workload.kind === "DaemonSet") return options.nodes ?? FEWEST_NODES;
  return replicasOf(surroundingsOf(workload, inventory, options.namespace !== undefined), workload);
}

function boundOf(name: LimitName, entry: Expectation<number>, workload: Workload, survey: Survey): Bound | undefined {
  const value = entry[name];
  if (value === undefined) return undefined;
  const named = entry.match?.workload ?? entry.match?.pod;
  const isNamed = named !== undefined && !/[*?]/.test(named);
  if (typeof value === "number")
    return { name, isNamed, amount: value, text: name === "minReady" ? String(value) : formatDuration(value) };
  const replicas = podsOf(workload, survey);
  const amount = scaled(value, replicas, Math.ceil);
  return { name, isNamed, amount, text: `${value}, which is ${amount} of ${counted(replicas, "pod")}` };
}

/** Why a workload of this sort never has the figure, if that is so. */
function whyNever(name: FigureName, { workload, report }: TriedWorkload): string | undefined {
  const { kind, draft, podSpec } = workload;
  const has = (figure: FigureName): boolean => report.figures.some((each) => each.name === figure);
  const disruption = disruptionOf(name);
  if (podSpec.restartPolicy !== "Always" || isHook(workload)) return "it runs to completion";
  if (!disruption) return undefined;
  if (fieldAt(draft, "spec.replicas") === 0) return "it has no replicas";
  if (disruption === "drain" && kind === "DaemonSet") return "a drain does not evict its pods";
  if (disruption === "rollout" && (kind === "Pod" || kind === "ReplicaSet")) return `a ${kind} has no rollout`;
  if (disruption === "rollout" && fieldAt(draft, "spec.updateStrategy.type") === "OnDelete")
    return "its strategy is OnDelete";
  const takesNoRequests = has(`${disruption}FewestReady`) && !has(`${disruption}Downtime`);
  return name.endsWith("SurvivesLag") && takesNoRequests ? "it takes no requests" : undefined;
}

/** No lag is survived where requests fail with none, and then the figure of those failures stands in. */
function figureFor(name: FigureName, figures: readonly Figure[]): Figure | undefined {
  const failures = name.replace("SurvivesLag", "FailsRequestsFor");
  return (
    figures.find((each) => each.name === name) ?? figures.find((each) => each.name === failures && amountOf(each) > 0)
  );
}

function breaks(figure: Figure, { amount }: Bound): boolean {
  if (figure.name.endsWith("FailsRequestsFor")) return true;
  return FIGURES[figure.name].worseIf === "more" ? amountOf(figure) > amount : amountOf(figure) < amount;
}

/** To the millisecond, since a rounded figure might seem to meet a limit that it breaks. */
function describe(figures: readonly Figure[]): string {
  const sentences = figures.map((figure) => {
    const sentence = sentenceOf(figure, figure.pods?.toString() ?? formatDuration(figure.milliseconds ?? 0));
    return figure.name.endsWith("FailsRequestsFor") ? `${sentence} with no routing lag` : sentence;
  });
  return capitalized(sentences.join(", and "));
}

function brokenVerdict(broken: readonly Figure[], { name, text }: Bound): Verdict {
  // A slower stop can help a pod through a routing lag, so there no guess is a best case.
  const doubtsOf = ({ guesses }: Figure): string[] =>
    guesses.filter((guess) => name === "survivesRoutingLag" || !isBestCase(guess));
  const isCertain = broken.some((figure) => doubtsOf(figure).length === 0);
  return {
    id: LIMITS[name].rule,
    level: isCertain ? "finding" : "warning",
    evidence: `${describe(broken)}, but \`${name}\` is ${text}.`,
    fix: LIMITS[name].fix,
    guesses: isCertain ? [] : [...new Set(broken.flatMap(doubtsOf))],
  };
}

function unproven(evidence: string, fix: string, guesses: readonly string[] = []): Verdict {
  return { id: "limit-unproven", level: "warning", evidence, fix, guesses };
}

function judge(bound: Bound, tried: TriedWorkload): Verdict | undefined {
  const names = LIMITS[bound.name].figures;
  const limit = `\`${bound.name}\` of ${bound.text}`;
  const figures = names.flatMap((name) => figureFor(name, tried.report.figures) ?? []);
  const broken = figures.filter((figure) => breaks(figure, bound));
  if (broken.length > 0) return brokenVerdict(broken, bound);

  const missing = names.filter((name) => !figureFor(name, tried.report.figures));
  const due = missing.filter((name) => !whyNever(name, tried));
  if (due.length > 0) {
    const evidence = `The limit ${limit} cannot be checked: the simulations gave no ${due.join(" or ")}.`;
    return unproven(
      evidence,
      "Fix what kept the simulation from finishing. The workload's findings and notes give the cause.",
    );
  }
  if (figures.length === 0 && bound.isNamed) {
    const reasons = new Set(missing.map((name) => whyNever(name, tried)));
    return unproven(`The limit ${limit} cannot be checked: ${[...reasons].join(", and ")}.`, "Remove the limit.");
  }
  const guesses = [...new Set(figures.flatMap((figure) => figure.guesses))];
  if (guesses.length === 0) return undefined;
  const evidence = `The limit ${limit} is met, but only if a guess is right. ${describe(figures)}.`;
  return unproven(evidence, "Declare what the app does under `behaviors`, or accept the guess.", guesses);
}

/** Every entry that fits must hold, so of each limit the tightest decides. */
function tightest(bounds: readonly Bound[]): Bound | undefined {
  const [least] = bounds.toSorted((a, b) => (a.name.endsWith("Within") ? a.amount - b.amount : b.amount - a.amount));
  return least && { ...least, isNamed: bounds.some(({ isNamed }) => isNamed) };
}

export function judgeLimits(tried: TriedWorkload, survey: Survey): Finding[] {
  const entries = (survey.options.behaviors?.expect ?? []).filter(({ match }) => fitsWorkload(match, tried.workload));
  const { file, line, workload, namespace } = tried.report;
  return (Object.keys(LIMITS) as LimitName[]).flatMap((name) => {
    const bound = tightest(entries.flatMap((entry) => boundOf(name, entry, tried.workload, survey) ?? []));
    const verdict = bound && judge(bound, tried);
    if (!verdict) return [];
    const { id, level, ...words } = verdict;
    return { id, level, file, line, workload, namespace, ...words };
  });
}
