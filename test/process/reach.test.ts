import { explain } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { container, exec, http, idsOf, messagesOf, pod, recordsOf, started, timesOf } from "../fixtures";

const sh = (text) => ["sh", "-c", text];
const NO_CURL = { listensAfter: "0s", missingPrograms: ["curl"] };

describe("a program that the image lacks", () => {
  it.for([
    [["curl", "example.com"], 'exec: "curl": executable file not found in $PATH'],
    [["/usr/bin/curl"], 'exec: "/usr/bin/curl": stat /usr/bin/curl: no such file or directory'],
    [["pg_isready -U postgres"], 'exec: "pg_isready -U postgres": executable file not found in $PATH'],
    [["/bin/sh -c", "server"], 'exec: "/bin/sh -c": stat /bin/sh -c: no such file or directory'],
  ])("keeps a container with the command %j from starting", ([command, cause]) => {
    const { sim, web } = started(pod({ command }, { restartPolicy: "Never" }), { behavior: NO_CURL });
    expect(web.events.map(({ reason }) => reason)).toEqual(["Scheduled", "Pulled", "Created", "Failed"]);
    expect(recordsOf(sim, "container.started")).toEqual([]);
    expect(web.object.status.containerStatuses[0].state.terminated).toMatchObject({
      exitCode: 128,
      reason: "StartError",
      message:
        "failed to create containerd task: failed to create shim task: OCI runtime create failed: " +
        `runc create failed: unable to start container process: ${cause}: unknown`,
    });
  });

  it("is not a path with a space in it", () => {
    expect(started(pod({ command: ["/opt/my app/run"] })).web.ready).toBe(true);
  });

  it.for([[sh("setup; exec curl x")], [["tini", "--", "curl"]], [["env", "A=1", "curl"]], [["nohup", "curl"]]])(
    "ends %j with 127",
    ([command]) => {
      const { sim } = started(pod({ command }), { behavior: NO_CURL });
      expect(recordsOf(sim, "container.exited")[0]).toMatchObject({ exitCode: 127, reason: "Error" });
    },
  );

  it.for([[["curl", "localhost"]], [["pg_isready -U postgres"]]])(
    "makes the probe %j error, which is discarded",
    ([command]) => {
      const { web } = started(pod({ livenessProbe: exec({}, command) }), { behavior: NO_CURL, after: "5m" });
      expect(web.restarts).toBe(0);
      expect(messagesOf(web, "Unhealthy")[0]).toMatch(/^Liveness probe errored.*executable file not found in \$PATH/);
    },
  );

  it.for([
    "curl localhost",
    "curl localhost || exit 1",
    "curl -s localhost | grep -q ok",
    '[ "$(curl -s localhost)" = ok ]',
    "if curl localhost; then exit 0; else exit 1; fi",
    "check() { curl $1; }; check localhost",
    "timeout 5 curl localhost",
  ])("fails a probe that runs %j in a shell", (text) => {
    const { web } = started(pod({ livenessProbe: exec({}, sh(text)) }), { behavior: NO_CURL, after: "1m" });
    expect(web.restarts).toBeGreaterThan(0);
    expect(messagesOf(web, "Unhealthy")[0]).toMatch(/^Liveness probe failed: .*curl/);
  });

  it.for([
    [["curl", "localhost"], /executable file not found/],
    [sh("curl localhost"), /exited with 127: sh: 1: curl: not found/],
  ])("fails the hook %j", ([command, error]) => {
    const { sim } = started(pod({ lifecycle: { postStart: exec({}, command) } }), { behavior: NO_CURL });
    expect(recordsOf(sim, "hook.finished")[0].error).toMatch(error);
  });
});

describe("a command that ends too soon", () => {
  it.for([
    [["bash"], 0],
    [["sh", "-c"], 2],
    [["bash", "echo hi; server"], 127],
    [["sleep", "5", "&&", "server"], 1],
    [sh("setup; server &"), 0],
  ])("%j exits %d at once", ([command, exitCode]) => {
    const { sim } = started(pod({ command }));
    expect(recordsOf(sim, "container.exited")[0]).toMatchObject({ exitCode, at: 600 });
  });

  it("is not a shell with an input", () => {
    expect(started(pod({ command: ["bash"], stdin: true })).web.ready).toBe(true);
  });

  it("may be that of a base image, which is noted", () => {
    const { sim } = started(pod({ image: "ubuntu:24.04" }), { behavior: { listensAfter: "0s" }, strict: true });
    expect(idsOf(sim)).toEqual(["command:web/app"]);
  });
});

describe("ports", () => {
  const on = (port) => ({ httpGet: { port } });
  const ON_9000 = { match: { container: "app" }, listensAfter: "0s", ports: [9000] };

  it.for([
    [on],
    [(port) => ({ tcpSocket: { port } })],
    [(port) => ({ grpc: { port } })],
    [(port) => exec({}, ["curl", "-f", `http://localhost:${port}/healthz`])],
    [(port) => exec({}, sh(`wget -qO- 127.0.0.1:${port} || exit 1`))],
    [(port) => exec({}, ["nc", "-z", "localhost", `${port}`])],
    [(port) => exec({}, ["/bin/grpc_health_probe", `-addr=:${port}`])],
    [(port) => exec({}, ["grpc_health_probe", "-addr", `localhost:${port}`])],
    [(port) => exec({}, ["bash", "-c", `</dev/tcp/localhost/${port}`])],
    [(port) => exec({}, ["env", "A=1", "curl", `localhost:${port}`])],
  ])("answer probe %# on a declared port alone", ([probe]) => {
    const isReady = (port) => started(pod({ readinessProbe: probe(port) }), { behavior: ON_9000 }).web.ready;
    expect([9000, 8080].map(isReady)).toEqual([true, false]);
  });

  it("refuse a hook on another", () => {
    const { sim } = started(pod({ lifecycle: { postStart: http() } }), { behavior: ON_9000 });
    expect(recordsOf(sim, "hook.finished")[0].error).toMatch(/:8080: connect: connection refused/);
  });

  it("are shared by the containers of a pod", () => {
    const containers = [container("app", { readinessProbe: http({ periodSeconds: 1 }) }), container("proxy")];
    const proxy = { match: { container: "proxy" }, ports: [8080], listensAfter: "20s", exit: { after: "1m" } };
    const manifest = pod({}, { containers, restartPolicy: "Never" });
    const { sim } = started(manifest, { behavior: [ON_9000, proxy], after: "2m" });
    const changes = timesOf(sim, "probe.changed").map((at) => Math.floor(at / 10) * 10);
    expect(changes).toEqual([20, 60]);
  });

  it("are noted when a probe asks on one that the pod does not declare", () => {
    const manifest = pod({ ports: [{ containerPort: 8080 }], readinessProbe: on(8080), livenessProbe: on(8081) });
    const { sim } = started(manifest, { behavior: { listensAfter: "0s" }, strict: true, after: "1m" });
    expect(sim.assumptions).toMatchObject([{ id: "port:web/app/liveness", level: "note" }]);
    expect(
      idsOf(started(manifest, { behavior: { listensAfter: "0s", ports: [8080, 8081] }, after: "1m" }).sim),
    ).toEqual([]);
    expect(
      idsOf(started(pod({ livenessProbe: on(8081) }), { behavior: { listensAfter: "0s" }, after: "1m" }).sim),
    ).toEqual([]);
  });
});

describe("a first word that is no program", () => {
  it.for([
    [["cd", "/app", "&&", "npm", "start"], "built into a shell"],
    [["source", "/env"], "built into a shell"],
    [["--config=/x"], "is an option"],
    [["FOO=1", "app"], "sets a variable"],
    [[""], "is empty"],
  ])("keeps %j from starting", ([command, clause]) => {
    const { web } = started(pod({ command }, { restartPolicy: "Never" }));
    expect(web.object.status.containerStatuses[0].state.terminated).toMatchObject({
      exitCode: 128,
      reason: "StartError",
    });
    expect(explain(web)).toContain(clause);
  });

  it.for([[["CMD-SHELL", "pg_isready"]], [["CMD", "true"]], [["exit", "0"]]])(
    "makes the probe %j error",
    ([command]) => {
      const { web } = started(pod({ readinessProbe: exec({}, command) }));
      expect(messagesOf(web, "Unhealthy")[0]).toMatch(/^Readiness probe errored/);
    },
  );

  it("is not an argument for an entry point, or Red Hat's cd", () => {
    expect(started(pod({ args: ["--config=/x"] })).web.ready).toBe(true);
    expect(started(pod({ args: ["app"] }), { behavior: { entrypoint: [""] } }).web.ready).toBe(true);
    expect(started(pod({ image: "ubi9", readinessProbe: exec({}, ["cd", "/"]) })).web.ready).toBe(true);
  });

  it("may be bash on Alpine, which is noted", () => {
    const manifest = pod({ image: "alpine:3.20", command: ["/bin/bash", "-c", "sleep 9999"] });
    expect(idsOf(started(manifest, { strict: true }).sim)).toEqual(["command:web/app"]);
    expect(idsOf(started(manifest, { behavior: { missingPrograms: [] } }).sim)).toEqual([]);
  });
});
