import { describe, expect, it } from "vitest";
import { exec, idsOf, pod, recordsOf, started } from "../fixtures";

const GUESS = ["hang:web/app/liveness"];

/** The first liveness probe after the app hangs. Its timeout is 5 s, so 125 s means that a child held it. */
function probeOfHung(text, { behavior, app } = {}) {
  const livenessProbe = exec({ timeoutSeconds: 5 }, ["sh", "-c", text]);
  const { sim, web } = started(pod({ livenessProbe, ...app }), {
    behavior: { listensAfter: "0s", onSigterm: { exitAfter: "0s" }, shell: "dash", ...behavior },
  });
  sim.hang(web);
  sim.advance("3m");
  const [failure] = recordsOf(sim, "probe.finished", { result: "failure" });
  return { failsAfter: failure && Math.round(failure.took / 1000), ids: idsOf(sim) };
}

describe("while the app hangs, a probe", () => {
  it.for([
    "pgrep app",
    "ps aux | grep app | grep -v grep | wc -l | grep -q 1",
    '[ "$(pgrep -c app)" -gt 0 ]',
    "kill -0 $(cat /run/app.pid)",
    "test -d /proc/1",
    "cat /etc/app/config",
    "test -S /run/app.sock && grep -q ready /data/state",
    "if [ -f /data/ready ]; then exit 0; else exit 1; fi",
    "alive() { pidof app && ls /data/lock; }; alive",
    "nc -z localhost 8080",
    "netstat -ltn | grep :8080",
    "timeout 2 pgrep app",
  ])("that asks it nothing passes: %j", (text) => {
    expect(probeOfHung(text)).toEqual({ failsAfter: undefined, ids: [] });
  });

  it.for([
    "find /data/beat -mmin -1 | grep .",
    "[ $(( $(date +%s) - $(stat -c %Y /data/beat) )) -lt 60 ]",
    "rm /data/beat",
  ])("that watches a heartbeat is guessed to fail: %j", (text) => {
    expect(probeOfHung(text)).toEqual({ failsAfter: 0, ids: GUESS });
  });

  it.for([
    ["timeout 2 client ping | grep -q PONG", 2],
    ["timeout -s 3 2 sh -c 'client ping | grep -q PONG'", 2],
    ["timeout 5 client ping", 5],
    ["timeout 20 client ping", 20],
    ["curl -fsm 3 localhost | jq -e .ok", 3],
    ["curl --max-time 1 --retry 1 -f localhost", 3],
    ["wget -q --timeout=2 --tries=1 -O- localhost", 2],
    ['[ "$(echo ping | nc -w 1 localhost 99)" = pong ]', 1],
    ["pg_isready -U me", 3],
    ["grpc_health_probe -addr=:80", 1],
    ['ask() { curl -m2 -f "localhost$1"; }; ask /a && ask /b', 2],
    ["if [ -f /data/x ]; then curl -m 2 localhost/a; else curl -m 1 localhost/b; fi", 2],
  ])("with a time limit gives up: %j after %d s", ([text, failsAfter]) => {
    expect(probeOfHung(text)).toEqual({ failsAfter, ids: GUESS });
  });

  it.for([
    "curl localhost | grep ok",
    "curl --connect-timeout 1 localhost",
    "curl -m 0 localhost",
    "curl -m $LIMIT localhost",
    "wget -T 1 localhost",
    "timeout 1 true; client ping",
    "curl -m 1 localhost; client ping",
    "echo $(client a) $(client b)",
    'case "$(client ping)" in PONG) exit 0;; esac; exit 1',
    "exec 3<>/dev/tcp/localhost/80; grep -q ok <&3",
    "client ping > /tmp/out; exec grep ok /tmp/out",
  ])("with none is held by its child: %j", (text) => {
    expect(probeOfHung(text)).toEqual({ failsAfter: 125, ids: GUESS });
  });

  it("passes if it ignores the failure", () => {
    expect(probeOfHung("curl -m 1 localhost || true")).toEqual({ failsAfter: undefined, ids: GUESS });
  });

  it("tries once with BusyBox's wget", () => {
    expect(probeOfHung("wget -T 1 localhost | grep ok", { behavior: { shell: "busybox" } }).failsAfter).toBe(1);
  });

  it("is guessed to hang on a file in a privileged container, which may serve the file system", () => {
    const app = { securityContext: { privileged: true } };
    expect(probeOfHung("exec ls /mnt/bucket", { app })).toEqual({ failsAfter: 5, ids: GUESS });
  });

  it("does what is declared, whatever it says", () => {
    const behavior = { probes: { liveness: { whenHung: "hangs" } } };
    expect(probeOfHung("curl -m 1 localhost", { behavior })).toEqual({ failsAfter: 125, ids: [] });
  });
});
