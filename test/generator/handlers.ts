import fc from "fast-check";
import { between, flag, seconds, sometimes, unlessEmpty, weighted, type Plain } from "./choices";

type Mechanism = "exec" | "httpGet" | "tcpSocket";
export type ProbeKind = "startup" | "liveness" | "readiness";

/** A probe or hook: what the manifest says of it, and what the process does when asked. */
export interface Handler {
  spec: Plain;
  behavior?: Plain;
}

export const PORT = 8080;

function action(mechanism: Mechanism, name: string): Plain {
  if (mechanism === "exec") return { exec: { command: [`/bin/${name}`] } };
  return mechanism === "httpGet" ? { httpGet: { path: `/${name}`, port: PORT } } : { tcpSocket: { port: PORT } };
}

const spans = fc
  .tuple(between(0, 35), sometimes(65, between(3, 20)))
  .map(([from, length]) => [{ from: `${from}s`, to: length && `${from + length}s` }]);

const children = fc.record({ inChild: flag(30), leavesChild: sometimes(12, seconds(2, 15)) });

function probeThrough(mechanism: Mechanism, kind: ProbeKind): fc.Arbitrary<Handler> {
  const timing = fc.record({
    initialDelaySeconds: sometimes(35, between(1, 12)),
    // Each exec probe starts a process, and many a second would slow the lab.
    periodSeconds: sometimes(88, between(mechanism === "exec" ? 3 : 1, 8)),
    timeoutSeconds: sometimes(45, between(1, 5)),
    failureThreshold: sometimes(65, between(1, kind === "startup" ? 10 : 4)),
    successThreshold: sometimes(kind === "readiness" ? 25 : 0, between(2, 3)),
    terminationGracePeriodSeconds: sometimes(kind === "readiness" ? 0 : 25, between(1, 12)),
  });
  const answers = fc.record({
    // Never a whole second, which would be a dead heat with the timeout.
    takes: sometimes(25, fc.constantFrom("300ms", "600ms", "1500ms", "2500ms", "3500ms", "6500ms")),
    failing: sometimes(kind === "startup" ? 20 : 45, spans),
    hanging: sometimes(18, spans),
  });
  return fc.tuple(timing, answers, children).map(([fields, answer, child]) => ({
    spec: { ...action(mechanism, kind), ...fields },
    // A TCP probe depends on the port alone.
    behavior: mechanism === "tcpSocket" ? undefined : unlessEmpty({ ...answer, ...(mechanism === "exec" && child) }),
  }));
}

export const probe = (kind: ProbeKind) =>
  weighted([4, probeThrough("exec", kind)], [5, probeThrough("httpGet", kind)], [1, probeThrough("tcpSocket", kind)]);

function hookThrough(mechanism: Mechanism, name: string, longest: number): fc.Arbitrary<Handler> {
  const answer = fc.record({ takes: sometimes(85, seconds(1, longest)), code: sometimes(22, fc.constant(1)) });
  return fc.tuple(answer, children).map(([fields, child]) => ({
    spec: action(mechanism, name),
    behavior: unlessEmpty({ ...fields, ...(mechanism === "exec" && child) }),
  }));
}

/** `longestSleep` is the pod's grace period, which validation lets no sleep action pass, or 0 for no such action. */
export function hook(name: "postStart" | "preStop", longestSleep: number): fc.Arbitrary<Handler> {
  const longest = name === "postStart" ? 10 : 18;
  const sleep = between(1, Math.max(1, Math.min(longest, longestSleep))).map((count) => ({
    spec: { sleep: { seconds: count } },
  }));
  return weighted<Handler>(
    [6, hookThrough("exec", name.toLowerCase(), longest)],
    [name === "postStart" ? 1 : 3, hookThrough("httpGet", name.toLowerCase(), longest)],
    [longestSleep > 0 ? 3 : 0, sleep],
  );
}
