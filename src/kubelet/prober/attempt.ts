import { formatGoDuration, SECOND } from "../../clock/duration";
import type { ContainerRun } from "../../host/container-run";
import { resolvePort } from "../../objects/pod";
import type { ExecAction, Probe } from "../../objects/types";
import type { ExecResponse } from "../../runtime/adapter";
import type { ProbeKind, TraceFields } from "../../trace/records";
import type { Rules } from "../../versions/rules";
import { execCall, rpcError, type Call } from "../calls";
import type { KubeletContext, PodContext } from "../context";

export type ProbeResponse = Pick<TraceFields["probe.finished"], "result" | "output" | "delayedBy"> & {
  readonly after: number;
};

/** One try of a probe. */
export interface Attempt {
  /** The process that answers. */
  readonly run: ContainerRun;
  readonly reached: boolean;
  /** How it ends if the container does not die first. */
  readonly outcome: ProbeResponse;
  readonly call: Call<ProbeResponse>;
}

const PASSES_AT_ONCE: ProbeResponse = { after: 0, result: "success", output: "" };

function failure(after: number, output: string): ProbeResponse {
  return { after, result: "failure", output };
}

function settled(run: ContainerRun, reached: boolean, outcome: ProbeResponse): Attempt {
  return { run, reached, outcome, call: () => outcome };
}

/** Some kubelets cancel an exec probe's call as soon as the pod terminates. */
export function canceledAttempt(run: ContainerRun): Attempt {
  const output = rpcError({ code: "Canceled", message: "context canceled" });
  return settled(run, false, { after: 0, result: "error", output });
}

/** @param run The run that the kubelet believes to be the container's, which may have ended since. */
export function attemptProbe(context: PodContext, run: ContainerRun, kind: ProbeKind, probe: Probe): Attempt {
  if (probe.exec) return attemptExec(context.kubelet, run, kind, probe.exec, probe.timeoutSeconds * SECOND);
  // The network knows nothing of container IDs: whichever run is there answers.
  return attemptOverNetwork(context, context.sandbox.run(run.spec.container.name) ?? run, kind, probe);
}

function attemptOverNetwork(
  { kubelet, sandbox }: PodContext,
  run: ContainerRun,
  kind: ProbeKind,
  probe: Probe,
): Attempt {
  const { httpGet, tcpSocket, grpc } = probe;
  const timeout = probe.timeoutSeconds * SECOND;
  const named = (httpGet ?? tcpSocket ?? grpc)?.port ?? 0;
  const port = resolvePort(run.spec.container, named);
  if (port === undefined)
    return settled(run, false, {
      after: 0,
      result: "error",
      output: `strconv.Atoi: parsing "${named}": invalid syntax`,
    });

  const health = run.health(kind);
  // The kernel accepts a connection on behalf of a process that hangs.
  const isStuck = health === "hanging" || (health === "hung" && !tcpSocket);
  const takes = isStuck ? Infinity : (run.spec.program.declared.probes?.[kind]?.takes ?? 0);
  const passes = health !== "notListening" && health !== "failing";
  if (passes && takes === 0) return settled(run, true, PASSES_AT_ONCE);

  const address = `${(httpGet ?? tcpSocket)?.host ?? sandbox.status.ip}:${port}`;
  const quote = kubelet.rules.probeErrorsQuoteUrl ? '"' : "";
  const get = httpGet ? `Get ${quote}${httpGet.scheme.toLowerCase()}://${address}${httpGet.path}${quote}: ` : "";
  const refused = `${get}dial tcp ${address}: connect: connection refused`;
  const within = `within ${formatGoDuration(timeout)}`;
  if (health === "notListening") {
    // The gRPC client keeps dialling until its time is up.
    const gaveUp = `timeout: failed to connect service "${address}" ${within}: context deadline exceeded`;
    return settled(run, false, grpc ? failure(timeout, gaveUp) : failure(0, refused));
  }

  const [tooSlow, unhealthy] = httpGet
    ? [
        `${get}context deadline exceeded (Client.Timeout exceeded while awaiting headers)`,
        "HTTP probe failed with statuscode: 503",
      ]
    : grpc
      ? [`timeout: health rpc did not complete ${within}`, 'service unhealthy (responded with "NOT_SERVING")']
      : [`dial tcp ${address}: i/o timeout`, refused];
  const outcome =
    takes >= timeout
      ? failure(timeout, tooSlow)
      : passes
        ? { ...PASSES_AT_ONCE, after: takes }
        : failure(takes, unhealthy);
  return {
    run,
    reached: true,
    outcome,
    call: (diesAfter) => (diesAfter < outcome.after ? failure(diesAfter, `${get}EOF`) : outcome),
  };
}

function attemptExec(
  kubelet: KubeletContext,
  run: ContainerRun,
  kind: ProbeKind,
  action: ExecAction,
  timeout: number,
): Attempt {
  const { program } = run.spec;
  const health = run.health(kind);
  const whenHung = run.hung && !run.exit ? program.whenHung(kind, action) : undefined;
  const hangs = whenHung === "hangs" || run.isWithin(kind, "hanging");
  const fails = whenHung === "fails" || health === "notListening" || health === "failing";
  const exec = program.exec(kind, action, timeout, hangs ? Infinity : undefined);
  const execSync = execCall(
    kubelet.host.runtime,
    run,
    action.command,
    timeout,
    fails ? { ...exec, exitCode: 1 } : exec,
  );

  // The runtime enforces the timeout. The kubelet's own deadline is much later, and only guards against a stuck runtime.
  const deadline = timeout + kubelet.config.runtimeRequestTimeout;
  const call: Call<ProbeResponse> = (diesAfter) => {
    const response = execSync(diesAfter);
    if (response.after >= deadline) {
      const gaveUp = { after: deadline, error: { code: "DeadlineExceeded", message: "context deadline exceeded" } };
      return { ...judgeExec(gaveUp, action, timeout, kubelet.rules), delayedBy: "kubeletDeadline" };
    }
    const outcome = judgeExec(response, action, timeout, kubelet.rules);
    const isHeld = exec.children.length > 0 && response.after > Math.min(exec.takes, timeout);
    return isHeld ? { ...outcome, delayedBy: "child" } : outcome;
  };
  const outcome = call(Infinity);
  return { run, reached: outcome.result !== "error" || outcome.after > 0, outcome, call };
}

function judgeExec(response: ExecResponse, { command }: ExecAction, timeout: number, rules: Rules): ProbeResponse {
  const { after } = response;
  if ("exitCode" in response)
    return { after, result: response.exitCode === 0 ? "success" : "failure", output: response.output ?? "" };
  if (response.error.code !== "DeadlineExceeded" || !rules.execProbeTimeout)
    return { after, result: "error", output: rpcError(response.error) };

  const quoted = JSON.stringify(command.join(" "));
  if (rules.execTimeoutNamesDuration)
    return failure(after, `command timed out: ${quoted} timed out after ${formatGoDuration(timeout)}`);
  return failure(after, rules.execTimeoutNamesCommand ? `command ${quoted} timed out` : "");
}
