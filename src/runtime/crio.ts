import * as z from "zod";
import { lazily, parseSettings, versionSchema } from "../objects/settings";
import { isAmong, isAtLeast, parseVersion, type Version } from "../versions/version";
import type { ExecRequest, ExecResponse, RuntimeAdapter } from "./adapter";
import { notFound } from "./runc";

export interface CrioOptions {
  /** By default, the newest patch of the cluster's Kubernetes minor. */
  readonly version?: string;
}

const REFUSES_EXEC_WHILE_STOPPING = { since: "1.29.4", backports: ["1.27.7", "1.28.7"] };

const optionsSchema = lazily(() => z.strictObject({ version: versionSchema().optional() }));

function failure(code: string, message: string, after = 0): ExecResponse {
  return { after, error: { code, message } };
}

function refusal(container: ExecRequest["container"], release: Version): ExecResponse | undefined {
  if (container === "exited")
    return failure("NotFound", "container is not created or running: container process not found");
  if (isAtLeast(release, "1.35"))
    return container === "killing" ? failure("Unknown", "cannot start exec: container is being killed") : undefined;
  if (container === "running" || !isAmong(release, REFUSES_EXEC_WHILE_STOPPING)) return undefined;
  return failure(
    "Unknown",
    "command error: cannot register an exec PID: container is stopping, stdout: , stderr: , exit code -1",
  );
}

/** At the timeout conmon kills the exec's whole process group, and it never waits for the output to close. */
function execSync({ command, timeout, container, process }: ExecRequest, release: Version): ExecResponse {
  const refused = refusal(container, release);
  if (refused) return refused;
  if (process.missing) return failure("Unknown", `command error: exec failed: ${notFound(command[0])}, exit code -1`);
  if (process.takes < timeout) return { after: process.takes, exitCode: process.exitCode, output: process.output };
  // An exit code rather than an error, so the probe fails on every kubelet, whatever ExecProbeTimeout says.
  return isAtLeast(release, "1.17.1")
    ? { after: timeout, exitCode: -1, output: "command timed out" }
    : failure("Unknown", "command timed out", timeout);
}

export function crio(options?: CrioOptions): RuntimeAdapter {
  const { version } = options === undefined ? {} : parseSettings(optionsSchema(), options, "crio");
  const releaseFor = (kubernetesVersion: string): Version =>
    version ? parseVersion(version) : { ...parseVersion(kubernetesVersion), patch: Infinity };

  return Object.freeze<RuntimeAdapter>({
    name: "cri-o",
    version,
    execSync: (request) => execSync(request, releaseFor(request.kubernetesVersion)),
    stopContainer: ({ kubernetesVersion, timeout, stopSignal, imageStopSignal = "SIGTERM" }) => ({
      signal: (isAtLeast(releaseFor(kubernetesVersion), "1.33") && stopSignal) || imageStopSignal,
      killAfter: timeout,
      outlivesCaller: isAtLeast(releaseFor(kubernetesVersion), "1.28"),
    }),
  });
}
