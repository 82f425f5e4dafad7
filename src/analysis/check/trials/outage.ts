import { formatDuration, MINUTE, SECOND } from "../../../clock/duration";
import { ExternalSystem } from "../../../dependencies/external-system";
import type { Container } from "../../../objects/types";
import { LONGEST_WAIT, NOTHING, timeToFail, Trial, type Subject, type TrialResult } from "../trial";

/** Takes down what a liveness probe is declared to need. A restart cures nothing then, and strikes every pod at once. */
export function tryOutage(subject: Subject, { name, livenessProbe }: Container): TrialResult {
  const declaresNeeds = subject.declared.some(({ behavior }) => behavior.needs ?? behavior.runs?.[0]?.needs);
  if (!livenessProbe || !declaresNeeds) return NOTHING;
  const trial = new Trial(subject);
  const [dependency] = (trial.startPod() && trial.runOf(name)?.spec.needs.for("liveness")) ?? [];
  if (!(dependency instanceof ExternalSystem)) return NOTHING;

  const kills = trial.watch("container.killing", ({ container }) => container === name);
  dependency.beginOutage(LONGEST_WAIT);
  if (!trial.until(() => kills.length > 0, timeToFail(livenessProbe) + MINUTE)) return NOTHING;
  const { failureThreshold, periodSeconds } = livenessProbe;
  const lasts = formatDuration(failureThreshold * periodSeconds * SECOND);
  const finding = trial.finding("outage-restarts-pods", trial.locate("livenessProbe", name), {
    container: name,
    evidence: `If ${dependency.about.subject} is down for ${lasts}, the liveness probe fails, and this container is killed in every pod, and again after each restart.`,
    fix: "Make the liveness probe check only whether the process itself is stuck. Check its dependencies in the readiness probe, if at all.",
    guesses: [],
  });
  return { figures: [], findings: [finding] };
}
