import { formatGoDuration, SECOND } from "../../clock/duration";
import type { ContainerRun } from "../../host/container-run";
import { listenerOn, noteUndeclaredPort, refusalsFor } from "../../host/ports";
import type { Sandbox } from "../../host/sandbox";
import { resolvePort } from "../../objects/pod";
import type { ExecAction, Probe } from "../../objects/types";
import { execOf, probeWhenHung, type ExecProcess } from "../../process/exec";
import type { ExecResponse } from "../../runtime/adapter";
import type { ProbeKind, TraceFields } from "../../trace/records";
import type { Rules } from "../../versions/rules";
import { execCall, rpcError, type Call } from "../calls";
import type { PodContext } from "../context";

export type ProbeResponse = Pick<
  TraceFields["probe.finished"],
  "result" | "output" | "delayedBy" | "because" | "dependency"
> & {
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
  const attempt = probe.exec
    ? attemptExec(context, run, kind, probe.exec, probe.timeoutSeconds * SECOND)
    : // The network knows nothing of container IDs: whichever run is there answers.
      attemptOverNetwork(context, context.sandbox.run(run.spec.container.name) ?? run, kind, probe);
  return attempt.outcome.result === "failure" ? blamingNeeds(attempt, kind) : attempt;
}

/** Adds what the process lacks to a failure that has no other cause. */
function blamingNeeds(attempt: Attempt, kind: ProbeKind): Attempt {
  const { run, outcome, call } = attempt;
  const missing = run.blockedBy ?? (run.isListening ? run.spec.needs.missingFor(kind) : undefined);
  if (!missing || run.exit || run.hung || outcome.because) return attempt;
  const blame = { because: `${missing.about.subject} is down`, dependency: missing.lastChange };
  return { ...attempt, outcome: { ...outcome, ...blame }, call: (diesAfter) => ({ ...call(diesAfter), ...blame }) };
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

  // A probe with a `host` leaves the pod, so the pod's ports say nothing of it.
  const host = (httpGet ?? tcpSocket)?.host;
  if (!host) noteUndeclaredPort(sandbox, run, port, kind);
  const listener = host ? run : listenerOn(sandbox, run, port);
  const health = listener ? run.health.answerTo(kind, listener.health) : "notListening";
  run.health.expectChange(kind, listener && listener !== run ? listener.health.nextChange : Infinity);
  // The kernel accepts a connection on behalf of a process that hangs.
  const isStuck = health === "hanging" || (health === "hung" && !tcpSocket);
  const takes = isStuck ? Infinity : (run.spec.program.declared.probes?.[kind]?.takes ?? 0);
  const passes = health !== "notListening" && health !== "failing";
  if (passes && takes === 0) return settled(run, true, PASSES_AT_ONCE);

  const address = `${host ?? sandbox.status.ip}:${port}`;
  const quote = kubelet.rules.probeErrorsQuoteUrl ? '"' : "";
  const get = httpGet ? `Get ${quote}${httpGet.scheme.toLowerCase()}://${address}${httpGet.path}${quote}: ` : "";
  const refused = `${get}dial tcp ${address}: connect: connection refused`;
  const within = `within ${formatGoDuration(timeout)}`;
  if (health === "notListening") {
    // The gRPC client keeps dialling until its time is up.
    const gaveUp = `timeout: failed to connect service "${address}" ${within}: context deadline exceeded`;
    const outcome = grpc ? failure(timeout, gaveUp) : failure(0, refused);
    const because = `nothing in the pod listens on port ${port}`;
    return settled(run, false, listener ? outcome : { ...outcome, because });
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

/** What the probe's command does: what can be read of it, unless the state of the app overrules that. */
function startExec(
  sandbox: Sandbox,
  run: ContainerRun,
  kind: ProbeKind,
  timeout: number,
): { exec: ExecProcess; because?: string } {
  const { course, age } = run;
  const beganAt = sandbox.host.environment.clock.now - age;
  const { program } = run.spec;
  const around = course.surroundings(age, refusalsFor(sandbox, run));
  const isHung = run.hung && !run.exit;
  const whenHung = isHung ? probeWhenHung(program, kind, timeout, around) : undefined;
  const exec = execOf(program, kind, timeout, around, run.health.isWithin(kind, "hanging") ? "hangs" : whenHung);

  const newFiles = course.newFiles(exec, age);
  run.changeFiles(newFiles);
  run.health.expectChange(kind, beganAt + (newFiles.length > 0 ? age : course.nextChangeOf(exec.reads, age)));

  const health = run.health.answerTo(kind);
  const appFails = exec.bypassesApp ? run.health.isFailing(kind) : health === "notListening" || health === "failing";
  const fails = whenHung === "fails" || appFails;
  const { process } = exec;
  if (process.missing) return { exec: process, because: program.describeMissing(kind) };
  if (process.exitCode === 0) return { exec: fails ? { ...process, exitCode: 1 } : process };
  // `test -f` fails without a word.
  return { exec: process, because: process.output ? undefined : course.describe(exec.reads, age) };
}

function attemptExec(
  { kubelet, sandbox }: PodContext,
  run: ContainerRun,
  kind: ProbeKind,
  action: ExecAction,
  timeout: number,
): Attempt {
  const { exec, because } = startExec(sandbox, run, kind, timeout);
  const execSync = execCall(kubelet.host.runtime, run, action.command, timeout, exec);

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
    if (isHeld) return { ...outcome, delayedBy: "child" };
    return because && run.state !== "exited" ? { ...outcome, because } : outcome;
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
