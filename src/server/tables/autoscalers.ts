import { fieldAt } from "../../objects/plain";
import type { HorizontalPodAutoscaler } from "../../objects/types";
import { listAt, textAt } from "./cells";
import { AGE, type Column, NAME, text, UNKNOWN } from "./columns";

const MOST_TARGETS = 2;

/** As in `cpu: 12%/80%`. A metric of type `Resource` is under `resource`, and so on. */
function formatTarget(metric: unknown, measured: unknown): string {
  const type = textAt(metric, "type");
  const field = type.charAt(0).toLowerCase() + type.slice(1);
  const wanted = fieldAt(metric, `${field}.target`);
  const current = fieldAt(measured, `${field}.current`);

  const measure = ["averageValue", "averageUtilization"].find((name) => textAt(wanted, name)) ?? "value";
  const unit = measure === "averageUtilization" ? "%" : "";
  const amount = (of: unknown): string => (textAt(of, measure) ? textAt(of, measure) + unit : UNKNOWN);
  const ratio = `${amount(current)}/${amount(wanted)}`;

  if (type === "Resource" || type === "ContainerResource") return `${textAt(metric, `${field}.name`)}: ${ratio}`;
  return type !== "Pods" && measure === "averageValue" ? `${ratio} (avg)` : ratio;
}

function targets(autoscaler: HorizontalPodAutoscaler): string {
  const metrics = listAt(autoscaler, "spec.metrics");
  if (metrics.length === 0) {
    const current = textAt(autoscaler, "status.currentCPUUtilizationPercentage");
    const wanted = textAt(autoscaler, "spec.targetCPUUtilizationPercentage") || "80";
    return `cpu: ${current ? `${current}%` : UNKNOWN}/${wanted}%`;
  }
  const measured = listAt(autoscaler, "status.currentMetrics");
  const shown = metrics.slice(0, MOST_TARGETS).map((metric, index) => formatTarget(metric, measured[index]));
  const more = metrics.length - shown.length;
  return shown.join(", ") + (more > 0 ? ` + ${more} more...` : "");
}

export const AUTOSCALER: readonly Column<HorizontalPodAutoscaler>[] = [
  NAME,
  text("Reference", ({ spec: { scaleTargetRef } }) => `${scaleTargetRef.kind}/${scaleTargetRef.name}`),
  text("Targets", targets),
  text("MinPods", ({ spec }) => String(spec.minReplicas)),
  text("MaxPods", ({ spec }) => spec.maxReplicas),
  text("Replicas", (autoscaler) => Number(textAt(autoscaler, "status.currentReplicas"))),
  AGE,
];
