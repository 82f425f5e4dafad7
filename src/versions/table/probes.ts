import type { RuleTable } from "../rule";

export const PROBE_RULES = {
  execProbeTimeout: {
    means: "An exec probe that times out counts as a failure. Without this rule, the attempt is discarded.",
    since: "1.20",
    gate: { name: "ExecProbeTimeout", from: "1.20", locked: "1.35" },
    evidence: "recording",
  },
  probeErrorsQuoteUrl: {
    means: "The output of a failed HTTP probe has its URL in quotes.",
    since: "1.19",
    evidence: "recording",
  },
  execTimeoutNamesCommand: {
    means: "The output of an exec timeout names the command.",
    since: "1.23",
    evidence: "recording",
  },
  execTimeoutNamesDuration: {
    means: "The output of an exec timeout also gives the timeout.",
    since: "1.31",
    evidence: "recording",
  },
  probeErrorNamesResult: {
    means: "The Event of a probe error names the resulting state.",
    since: "1.33",
    evidence: "recording",
  },
  readyWaitsForStartup: {
    means: "A container is not ready until its startup probe has passed (kubernetes#89995).",
    since: "1.18.6",
    evidence: "recording",
  },
  probeResultsTriggerSync: {
    means: "A changed readiness or startup result syncs the pod at once.",
    since: "1.21",
    evidence: "recording",
  },
  probesAlwaysJitter: {
    means: "Every probe worker starts after a random part of its period, not only on a kubelet that has just started.",
    since: "1.17",
    until: "1.21",
    evidence: "recording",
  },
  syncTriggersFirstReadiness: {
    means: "A sync runs the readiness probe of a container that has no result yet.",
    since: "1.21",
    evidence: "recording",
  },
  syncTriggersFailingReadiness: {
    means: "A sync runs the readiness probe of every unready container.",
    since: "1.22",
    evidence: "recording",
  },
  triggerResetsTicker: {
    means: "A probe that a pod sync triggered restarts the probe's period.",
    since: "1.32",
    evidence: "recording",
  },
  startupSuccessHolds: {
    means: "A startup probe that has passed does not run again until the container is replaced.",
    since: "1.32",
    evidence: "source",
  },
  startupRerunsAfterRestart: {
    means: "A restarted container runs its startup probe again.",
    since: "1.21.1",
    backports: ["1.18.19", "1.19.11", "1.20.7"],
    evidence: "recording",
  },
  probesStartAfterVolumes: {
    means: "Probe workers start once volumes are mounted, not at admission.",
    since: "1.25",
    backports: ["1.22.11", "1.23.8", "1.24.2"],
    evidence: "source",
  },
  terminationStopsReadiness: {
    means: "Readiness probes stop within 2 s of the start of termination (fixed by kubernetes#110191).",
    since: "1.22",
    until: "1.24.2",
    except: [
      ["1.22.11", "1.23"],
      ["1.23.8", "1.24"],
    ],
    evidence: "recording",
  },
  terminationBreaksExecReadiness: {
    means: "Exec probes error from the moment that their pod is asked to stop (kubernetes#140881).",
    since: "1.35",
    until: "1.37",
    except: [["1.36", "1.36.3"]],
    evidence: "recording",
  },
  sidecarProbesSurviveRestart: {
    means: "Under `restartPolicy: Never`, a sidecar's probe workers keep running after it exits.",
    since: "1.34.2",
    backports: ["1.33.6"],
    evidence: "source",
  },
  replacementInheritsStarted: {
    means: "A replacement container can inherit `started`, and skip its startup probe (kubernetes#141155).",
    // The fix, kubernetes#141342, is in the release notes of 1.38.
    since: "1.35",
    evidence: "source",
  },
  kubeletRestartResetsReadiness: {
    means: "After a kubelet restart, probed containers are unready until they pass again.",
    since: "1.17",
    until: "1.35",
    gate: { name: "ChangeContainerStatusOnKubeletRestart", from: "1.35" },
    evidence: "recording",
  },
  kubeletRestartLosesSidecarStartup: {
    means:
      "After a kubelet restart, a crashed container never restarts if the pod's last sidecar has a startup probe (kubernetes#136910).",
    since: "1.35",
    until: "1.35.4",
    evidence: "source",
  },
} as const satisfies RuleTable;
