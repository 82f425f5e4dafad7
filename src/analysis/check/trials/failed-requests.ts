import { formatDuration } from "../../../clock/duration";
import { locate, type Location } from "../../../objects/source";
import type { Service } from "../../../objects/types";
import type { FailureWindow } from "../../../traffic/outcomes";
import { serverAt } from "../../../traffic/ports";
import { distinct } from "../distinct";
import type { Disruption } from "../report";
import type { Findings, Trial } from "../trial";
import type { Route } from "./routes";

/** What the requests found: a pod that was booting, one that was stopping, or no Ready pod at all. */
type Stage = "booting" | "stopping" | "noPod";

/** The requests of one route that failed in a rollout or a drain. */
export interface Losses {
  readonly disruption: Disruption;
  readonly windows: readonly FailureWindow[];
  /** The UIDs of the pods that were there before. */
  readonly oldPods: ReadonlySet<string>;
  readonly ranOutOfPods: boolean;
}

interface Blame {
  readonly container?: string;
  readonly place: Location;
  readonly fix: string;
}

/** How long at least one of the windows was open. */
export function totalOf(windows: readonly FailureWindow[]): number {
  let total = 0;
  let reached = 0;
  for (const { from, to } of windows) {
    total += Math.max(0, to - Math.max(from, reached));
    reached = Math.max(reached, to);
  }
  return total;
}

function stageOf({ uid, outcome }: FailureWindow, { oldPods, ranOutOfPods }: Losses): Stage {
  if (uid === undefined) return "noPod";
  if (!oldPods.has(uid)) return "booting";
  // With no Ready pod left, a proxy falls back on those that are stopping.
  return ranOutOfPods && outcome !== "cut" ? "noPod" : "stopping";
}

function blame(trial: Trial, { service, port }: Required<Route>, window: FailureWindow, losses: Losses): Blame {
  const { kind, source, podSpec } = trial.subject.workload;
  const stage = stageOf(window, losses);
  if (stage === "noPod" && losses.disruption === "drain")
    return {
      place: locate(source, "spec.replicas"),
      fix: "Spread the replicas over nodes, or add a PodDisruptionBudget.",
    };
  if (stage === "noPod")
    return {
      place: locate(source, kind === "Deployment" ? "spec.strategy" : "spec.updateStrategy"),
      fix: "Keep `maxUnavailable` below the number of pods.",
    };
  if ((service.draft as Service).spec.publishNotReadyAddresses && window.outcome !== "cut")
    return {
      place: locate(service.source, "spec.publishNotReadyAddresses"),
      fix: "Remove publishNotReadyAddresses. If peers must find each other, give them a headless Service of their own.",
    };

  const container = serverAt(podSpec, port.targetPort, () => {})?.container;
  if (stage === "booting")
    return {
      container,
      place: trial.locate("readinessProbe", container),
      fix: "Add a readinessProbe on the port that serves the requests, so that a pod gets no requests until it listens.",
    };
  return {
    container,
    place: trial.locate("lifecycle", container),
    fix: "Have the app finish its requests before it exits, or add a preStop sleep that is longer than the longest request.",
  };
}

/** With no Service in the input, nothing says that the pods get requests at all. */
export function judgeLosses(trial: Trial, { service, port }: Route, losses: Losses): Findings {
  if (!service || !port) return [];
  const hasOtherPods = trial.subject.sharedServices.includes(service);
  const windows = losses.windows.filter((window) => !hasOtherPods || stageOf(window, losses) !== "noPod");
  return distinct(windows, (window) => stageOf(window, losses)).map((first) => {
    const stage = stageOf(first, losses);
    const lasts = formatDuration(totalOf(windows.filter((window) => stageOf(window, losses) === stage)));
    const cause = stage === "noPod" ? "No pod was Ready." : first.cause;
    const { container, place, fix } = blame(trial, { service, port }, first, losses);
    // No boot is shorter than the guess, but an app may well serve for longer after its signal.
    const ofStop = stage === "booting" ? [] : trial.guesses(["sigterm", "hook", "shell", "args"]);
    return trial.finding("requests-fail", place, {
      container,
      evidence: `In a ${losses.disruption}, requests to ${service.ref} fail for ${lasts}, even with no routing lag. ${cause}`,
      fix,
      guesses: [...ofStop, ...trial.guesses(["autoscaler", "scheduling"])],
    });
  });
}
