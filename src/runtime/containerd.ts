import * as z from "zod";
import { formatGoDuration, SECOND, type Duration } from "../clock/duration";
import { durationSchema, lazily, parseSettings, versionSchema } from "../objects/settings";
import { isAmong, isAtLeast, parseVersion } from "../versions/version";
import { InputError } from "../errors";
import type { ExecRequest, ExecResponse, RuntimeAdapter } from "./adapter";
import { notFound } from "./runc";

export interface ContainerdOptions {
  /** Default `"2.1"`. A minor alone means its newest patch. */
  readonly version?: string;
  /** `drain_exec_sync_io_timeout`: how long to wait for an exec's output to close. Default `"0s"`, which is for ever. */
  readonly drainExecSyncIoTimeout?: Duration;
}

const HAS_DRAIN_TIMEOUT = { since: "1.7", backports: ["1.6.29"] };
const HAS_LONGER_SHIM_WAIT = { since: "2.1.5", backports: ["1.7.29", "2.0.7"] };

const optionsSchema = lazily(() =>
  z.strictObject({ version: versionSchema().optional(), drainExecSyncIoTimeout: durationSchema("code").optional() }),
);

function failure(after: number, code: string, detail: string): ExecResponse {
  return { after, error: { code, message: `failed to exec in container: ${detail}` } };
}

/**
 * At the timeout containerd kills the exec's own process, and none of its children. Then, as after any exit,
 * it waits until the output is closed, heeding neither the timeout nor the caller (container_execsync.go).
 */
function execSync(
  { command, timeout, container, process, id = "" }: ExecRequest,
  drain: number,
  shimWait: number,
): ExecResponse {
  if (container === "exited") return failure(0, "Unknown", "container is in CONTAINER_EXITED state");
  if (process.missing)
    return failure(
      0,
      "Unknown",
      `failed to start exec "${id}": OCI runtime exec failed: exec failed: ${notFound(command[0])}: unknown`,
    );

  const endsAt = Math.min(process.takes, timeout);
  const closesAt = process.children.reduce(
    (last, { from, until }) => (from <= endsAt ? Math.max(last, until) : last),
    endsAt,
  );
  const drainFails = drain > 0 && closesAt > endsAt + drain;
  // Having given up, it deletes the exec, and the shim waits for the output a little longer.
  const after = drainFails ? Math.min(closesAt, endsAt + drain + shimWait) : closesAt;

  if (process.takes >= timeout)
    return failure(
      after,
      "DeadlineExceeded",
      `timeout ${formatGoDuration(timeout)} exceeded: context deadline exceeded`,
    );
  if (drainFails)
    return failure(
      after,
      "Unknown",
      `failed to drain exec process io in ${formatGoDuration(drain)} because io is still held by other processes`,
    );
  return { after, exitCode: process.exitCode, output: process.output };
}

export function containerd(options?: ContainerdOptions): RuntimeAdapter {
  const { version = "2.1", drainExecSyncIoTimeout: drain = 0 } =
    options === undefined ? {} : parseSettings(optionsSchema(), options, "containerd");
  const release = parseVersion(version);
  if (drain > 0 && !isAmong(release, HAS_DRAIN_TIMEOUT))
    throw new InputError(
      "containerd.drainExecSyncIoTimeout",
      `containerd ${version} lacks this setting, which came with 1.6.29 and 1.7.0`,
    );
  const shimWait = (isAmong(release, HAS_LONGER_SHIM_WAIT) ? 10 : 2) * SECOND;

  return Object.freeze<RuntimeAdapter>({
    name: "containerd",
    version,
    execSync: (request) => execSync(request, drain, shimWait),
    stopContainer: ({ timeout, stopSignal, imageStopSignal = "SIGTERM" }) => ({
      signal: (isAtLeast(release, "2.3") && stopSignal) || imageStopSignal,
      killAfter: timeout,
      outlivesCaller: false,
    }),
    describeStartError: (cause) =>
      `failed to create containerd task: failed to create shim task: OCI runtime create failed: ${cause}: unknown`,
  });
}
