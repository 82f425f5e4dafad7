import { explain, timeline } from "kubelet-sim";
import { expect, it } from "vitest";
import { exec, http, pod, started } from "../fixtures";

const sh = (text) => ["sh", "-c", text];
const preStop = (text) => ({ lifecycle: { preStop: exec({}, sh(text)) } });
const APP = { shell: "dash", onSigterm: "drain", requestTakes: "5s", ports: [9000], missingPrograms: ["curl"] };

it.for([
  ["the shell that is PID 1 did not pass the signal on to the app", { command: sh("app") }],
  ["its shell runs a trap only once the app has ended", { command: sh("trap exit TERM; app") }],
  ["its shell ended without passing the signal on", { command: ["npm", "start"] }],
  ["its first process did not wait for the app", { command: sh("trap 'kill $!' TERM; app & wait") }],
  ["its preStop hook sent SIGTERM", preStop("kill 1; sleep 20")],
  ["a change to /tmp/x", { command: sh("until [ -f /tmp/x ]; do sleep 1; done"), ...preStop("touch /tmp/x") }],
  ["curl: not found", preStop("curl localhost")],
])("explain and the timeline say of a stop that %s", ([cause, app]) => {
  const { sim, web } = started(pod(app), { behavior: APP });
  sim.delete(web);
  sim.advance("1m");
  for (const text of [explain(web), timeline(web)]) expect(text.toLowerCase()).toContain(cause.toLowerCase());
});

it.for([
  ["nothing in the pod listens on port 8080", { readinessProbe: http() }],
  ['the image has no program "curl"', { command: ["curl"] }],
  ['the image has no program "curl"', { readinessProbe: exec({}, ["curl"]) }],
  ['"app -v" is written as a single argument', { command: ["app -v"] }],
  ["curl: not found", { command: sh("curl") }],
  ["did not wait for it", { command: sh("app &") }],
  ["/tmp/x does not exist", { command: sh("sleep 99; touch /tmp/x"), readinessProbe: exec({}, sh("test -f /tmp/x")) }],
])("explain and the timeline say of an unready pod that %s", ([cause, app]) => {
  const { web } = started(pod(app), { behavior: APP, after: "30s" });
  for (const text of [explain(web), timeline(web)]) expect(text).toContain(cause);
});
