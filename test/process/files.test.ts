import { describe, expect, it } from "vitest";
import { idsOf, messagesOf, pod, recordsOf, started, timesOf } from "../fixtures";

const sh = (text) => ["sh", "-c", text];
const probe = (command) => ({ exec: { command }, periodSeconds: 1, failureThreshold: 1 });
const hook = (kind, text) => ({ [kind]: { exec: { command: sh(text) } } });

/** The whole seconds, from the container's start, at which readiness changed. */
function readiness(app, { after = "100s", spec, ...options } = {}) {
  const { sim } = started(pod(app, spec), { after, ...options });
  const [start] = timesOf(sim, "container.started");
  return recordsOf(sim, "probe.changed").map(({ at, result }) => `${result} ${Math.floor(at / 1000 - start)}`);
}

describe("a file that the main command makes and removes", () => {
  const command = sh("sleep 10; touch /tmp/ok; sleep 20; rm -f /tmp/ok; sleep 600");

  it.for([
    [["cat", "/tmp/ok"]],
    [["ls", "-l", "/tmp/ok"]],
    [["stat", "/tmp/ok"]],
    [["test", "-f", "/tmp/ok"]],
    [sh("[ -e /tmp/ok ] || exit 1")],
    [sh("! test ! -f /tmp/ok")],
    [sh("f=/tmp/ok; if [[ -f $f ]]; then exit 0; else exit 1; fi")],
  ])("is followed by %j", ([asks]) => {
    expect(readiness({ command, readinessProbe: probe(asks) })).toEqual(["success 10", "failure 30"]);
  });

  it.for([
    ["busybox", "cat: can't open '/tmp/ok': No such file or directory"],
    ["debian", "cat: /tmp/ok: No such file or directory"],
  ])("is missed in the words of %s, with no guess", ([image, words]) => {
    const { sim, web } = started(pod({ image, command, readinessProbe: probe(["cat", "/tmp/ok"]) }));
    expect(messagesOf(web, "Unhealthy")[0]).toBe(`Readiness probe failed: ${words}`);
    expect(idsOf(sim)).toEqual([]);
  });

  it("is followed on an emptyDir of its own, and unknown on any other volume", () => {
    const app = {
      command,
      readinessProbe: probe(["cat", "/tmp/ok"]),
      volumeMounts: [{ name: "v", mountPath: "/tmp" }],
    };
    const volumes = [{ name: "v", emptyDir: {} }];
    const initContainers = [{ name: "other", image: "other:1", volumeMounts: app.volumeMounts }];
    expect(readiness(app, { spec: { volumes } })).toEqual(["success 10", "failure 30"]);
    expect(
      recordsOf(started(pod(app, { volumes, initContainers }), { after: "100s" }).sim, "probe.changed"),
    ).toHaveLength(1);
    expect(readiness(app, { spec: { volumes: [{ name: "v", hostPath: { path: "/data" } }] } })).toEqual(["success 0"]);
  });

  it("cannot be made on a read-only root", () => {
    const securityContext = { readOnlyRootFilesystem: true };
    expect(readiness({ command, securityContext, readinessProbe: probe(["cat", "/tmp/ok"]) })).toEqual([]);
  });

  it("comes and goes with a loop", () => {
    const command = sh("while true; do touch /tmp/ok; sleep 20; rm /tmp/ok; sleep 15; done");
    const changes = readiness({ command, readinessProbe: probe(["cat", "/tmp/ok"]) });
    expect(changes).toEqual(["success 0", "failure 20", "success 35", "failure 55", "success 70", "failure 90"]);
  });

  it("is removed by a background job", () => {
    const command = sh("touch /tmp/ok; (sleep 30; rm /tmp/ok) & exec server");
    expect(readiness({ command, readinessProbe: probe(["cat", "/tmp/ok"]) })).toEqual(["success 0", "failure 30"]);
  });

  it("is gone in the next run", () => {
    const command = sh("sleep 10; touch /tmp/ok; sleep 10; exit 1");
    const { sim } = started(pod({ command, readinessProbe: probe(["cat", "/tmp/ok"]) }), { after: "38s" });
    const [, restart] = timesOf(sim, "container.started");
    expect(timesOf(sim, "probe.changed", { result: "success" }).at(-1)).toBeGreaterThanOrEqual(restart + 10);
  });

  it("costs nothing while it stays", () => {
    const command = sh("while true; do touch /tmp/ok; sleep 1; done");
    const { sim } = started(pod({ command, livenessProbe: probe(sh("cat /tmp/ok; date >> /log")) }), { after: "10m" });
    const before = sim.eventsFired;
    sim.advance("24h");
    expect(sim.eventsFired).toBe(before);
  });
});

describe("a file that the app may look after", () => {
  it.for([
    ["exec server", "cat /tmp/ok"],
    ["rm -f /tmp/ok; exec server", "cat /tmp/ok"],
    ["touch /tmp/ok; server; rm /tmp/ok", "cat /tmp/ok"],
    ["touch /tmp/ok; exec server", "rm /tmp/ok"],
    ["if check; then touch /tmp/ok; fi; exec server", "cat /tmp/ok"],
  ])("is not missed when %j is probed with %j", ([main, asks]) => {
    expect(readiness({ command: sh(main), readinessProbe: probe(sh(asks)) })).toEqual(["success 0"]);
  });
});

describe("a hook's file", () => {
  function deleted(app, behavior = { onSigterm: "ignore" }) {
    const { sim, web } = started(pod(app), { behavior });
    sim.delete(web);
    sim.advance("1m");
    const since = (type, fields) => timesOf(sim, type, fields).map((at) => Math.floor(at - 10));
    return { sim, since };
  }

  it.for([
    ["sleep 5; touch /tmp/drain; sleep 10", "test ! -f /tmp/drain"],
    ["sleep 5; rm /tmp/ready; sleep 10", "cat /tmp/ready"],
  ])("from %j wakes the readiness probe %j", ([text, asks]) => {
    const { since } = deleted({ lifecycle: hook("preStop", text), readinessProbe: probe(sh(asks)) });
    expect(since("probe.changed", { result: "failure" })).toEqual([5]);
  });

  it("ends the main loop", () => {
    const command = sh("while [ ! -f /tmp/stop ]; do work; sleep 1; done");
    const { sim, since } = deleted({ command, lifecycle: hook("preStop", "sleep 3; touch /tmp/stop") }, {});
    expect(since("container.exited")).toEqual([3]);
    expect(recordsOf(sim, "container.exited")).toMatchObject([{ exitCode: 0, endedBy: "itself" }]);
  });

  it("is answered by the main command", () => {
    const command = sh("until [ -f /tmp/stop ]; do sleep 0.1; done; sleep 4; touch /tmp/done; sleep infinity");
    const lifecycle = hook("preStop", "touch /tmp/stop; until [ -f /tmp/done ]; do sleep 0.1; done");
    expect(deleted({ command, lifecycle }, {}).since("hook.finished")).toEqual([4]);
  });

  it("from postStart makes the container ready", () => {
    const app = { lifecycle: hook("postStart", "(sleep 8; touch /tmp/ok) >/dev/null 2>&1 &") };
    expect(readiness({ ...app, readinessProbe: probe(["cat", "/tmp/ok"]) })).toEqual(["success 8"]);
  });
});

describe("a probe that only looks for the process", () => {
  it.for([[["pgrep", "cache"]], [["pidof", "cache"]], [sh("ps aux | grep -v grep | grep cache")], [sh("kill -0 1")]])(
    "%j passes while it boots, and while it hangs",
    ([asks]) => {
      const behavior = { listensAfter: "20s" };
      const { sim, web } = started(pod({ livenessProbe: probe(asks) }), { behavior, after: "1m" });
      sim.hang(web);
      sim.advance("10m");
      expect(web.restarts).toBe(0);
      expect(idsOf(sim)).toEqual([]);
    },
  );
});

describe("a file that nothing makes", () => {
  const probed = (image, text, file, options) =>
    started(pod({ image, command: sh(text), readinessProbe: probe(["cat", file]) }), options);

  it.for(["touch /tmp/healthy; sleep 9999", "sleep 9999"])("is absent from a base image that runs %j", (text) => {
    expect(messagesOf(probed("busybox", text, "/tmp/health").web, "Unhealthy")[0]).toContain("No such file");
  });

  it("is noted on any other image", () => {
    const { sim, web } = probed("acme/tools", "sleep 9999", "/tmp/ready", { strict: true });
    expect(web.ready).toBe(true);
    expect(idsOf(sim)).toEqual(["command:web/app/readiness"]);
  });

  it.for([
    ["setup; sleep 9999", "/tmp/ready"],
    ["touch $FILE; sleep 9999", "/tmp/ready"],
    ["sleep 9999", "/etc/hostname"],
    ["sleep 9999", "/var/run/secrets/kubernetes.io/serviceaccount/token"],
  ])("is not, after %j, the file %s", ([text, file]) => {
    expect(probed("busybox", text, file).web.ready).toBe(true);
  });

  it("yields to declared failures", () => {
    const behavior = { probes: { readiness: { failing: [{ to: "20s" }] } } };
    expect(probed("busybox", "sleep 9999", "/tmp/ready", { behavior, after: "1m" }).web.ready).toBe(true);
  });
});
