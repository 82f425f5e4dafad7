import { isEqual } from "../../objects/plain";
import { isJob, withLabels } from "../../objects/pod-specs";
import type { Rules } from "../../versions/rules";
import type { AdmissionPlugin } from ".";

/** The server gives a Job a selector that only its own pods match (registry/batch/job/strategy.go). */
export function jobSelector(rules: Rules): AdmissionPlugin {
  return (job) => {
    if (!isJob(job) || job.spec.manualSelector) return job;
    const { metadata, spec } = job;
    const prefix = rules.jobLabelsHavePrefix ? "batch.kubernetes.io/" : "";
    const matchLabels = { [`${prefix}controller-uid`]: metadata.uid };
    const template = withLabels(spec.template, {
      ...matchLabels,
      [`${prefix}job-name`]: metadata.name,
      "controller-uid": metadata.uid,
      "job-name": metadata.name,
    });
    // A Job without labels of its own has its template's.
    const labels = isEqual(metadata.labels, spec.template.metadata.labels) ? template.metadata.labels : metadata.labels;
    return { ...job, metadata: { ...metadata, labels }, spec: { ...spec, selector: { matchLabels }, template } };
  };
}
