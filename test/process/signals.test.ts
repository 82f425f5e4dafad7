import { containerd, crio } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { idsOf, pod, recordsOf, started, thrownBy } from "../fixtures";

const sh = (text) => ["sh", "-c", text];
const DRAINS = { listensAfter: "0s", onSigterm: "drain", requestTakes: "5s" };

/** Deletes a pod. `after` counts seconds from the stop signal, or from the hook if there is none. */
function stop(app, behavior, { spec, ...options } = {}) {
  const { sim, web } = started(pod(app, spec), { behavior, ...options });
  sim.delete(web);
  sim.advance("2m");
  const [signal] = recordsOf(sim, "container.signaled", { from: undefined });
  const [exit] = recordsOf(sim, "container.exited");
  const from = recordsOf(sim, "hook.started")[0] ?? signal;
  const { shell, signal: sent } = signal ?? {};
  return { after: (exit.at - from.at) / 1000, code: exit.exitCode, shell, sent, ids: idsOf(sim) };
}

describe("an app that drains for 5 s", () => {
  it.for([
    ["node server.js", "dash", 30, 137, "dropped"],
    ["node server.js", "bash", 5, 0],
    ["node server.js", "busybox", 5, 0],
    ["exec node server.js", "dash", 5, 0],
    ["node server.js | tee log", "busybox", 30, 137, "dropped"],
    ["start() { node server.js; }; start", "bash", 30, 137, "dropped"],
    ["app & sleep infinity", "dash", 30, 137, "dropped"],
    ["trap 'exit 0' TERM; app", "bash", 30, 137, "deferred"],
    ["trap 'exit 0' TERM; app & wait", "dash", 0, 0, "exited"],
    ["trap 'kill $pid' TERM; app & pid=$!; wait $pid", "dash", 0, 143, "didNotWait"],
    ["trap 'kill $pid; wait $pid' TERM; app & pid=$!; wait", "dash", 5, 143],
    ["trap 'kill $pid' TERM; app & pid=$!; wait $pid; wait $pid", "dash", 5, 0],
    ["trap 'kill $(jobs -p); wait; exit 0' TERM; app & wait; cleanup", "bash", 5, 0],
    ["trap 'kill $p; while kill -0 $p; do sleep 2; done; exit 0' TERM; app & p=$!; wait", "bash", 6, 0],
    [
      'end() { sleep 3; if [ $pid -ne 0 ]; then kill -SIGTERM "$pid"; wait "$pid"; fi; exit 143; }; trap end SIGTERM; ' +
        "pid=0; app & pid=$!; while true; do tail -f /dev/null & wait ${!}; done",
      "bash",
      8,
      143,
    ],
    ["trap 'kill $!; wait' SIGTERM; app & wait", "dash", 30, 137, "dropped"],
  ])("in %j under %s ends after %d s with %d", ([text, name, after, code, shell]) => {
    expect(stop({ command: sh(text) }, { ...DRAINS, shell: name })).toMatchObject({ after, code, shell, ids: [] });
  });

  it.for([
    [["tini", "--", "node", "app.js"], "dash", 5, 0],
    [["dumb-init", "node", "app.js"], "dash", 5, 0],
    [["tini", "--", ...sh("app")], "dash", 0, 143, "exited"],
    [["tini", "-g", "--", ...sh("app")], "dash", 0, 143, "didNotWait"],
    [["tini", "--", ...sh("trap 'exit 3' TERM; app")], "dash", 30, 137, "deferred"],
    [["tini", "-g", "--", ...sh("trap 'exit 3' TERM; app")], "dash", 5, 3],
    [["dumb-init", ...sh("trap 'exit 3' TERM; app")], "dash", 5, 3],
    [["dumb-init", "--single-child", ...sh("trap 'exit 3' TERM; app")], "dash", 30, 137, "deferred"],
    [["npm", "start"], "dash", 0.5, 1, "exited"],
    [["npm", "start"], "busybox", 5, 0],
    [["tini", "--", "npm", "start"], "dash", 0, 143, "exited"],
    [sh("npm start"), "dash", 30, 137, "dropped"],
    [["yarn", "start"], "bash", 0, 1, "didNotWait"],
  ])("in %j with %s ends after %d s with %d", ([command, name, after, code, shell]) => {
    expect(stop({ command }, { ...DRAINS, shell: name })).toMatchObject({ after, code, shell, ids: [] });
  });

  it("rests on a guess where the shell that keeps the signal is guessed, and on a note where it passes it on", () => {
    expect(stop({ command: sh("app") }, DRAINS)).toMatchObject({ code: 137, ids: ["shell:web/app"] });
    const alpine = { command: sh("app"), image: "node:22-alpine" };
    expect(stop(alpine, DRAINS, { strict: true })).toMatchObject({ after: 5, ids: ["signal:web/app"] });
  });

  it("is believed, with a note, where the script has no app or cannot be read", () => {
    for (const text of ["while true; do sleep 1; done", ". /run.sh", "trap 'nginx -s quit' TERM; nginx & wait"])
      expect(stop({ command: sh(text) }, DRAINS)).toMatchObject({ after: 5, code: 0, ids: ["signal:web/app"] });
  });

  it("dies with a shell that is not PID 1", () => {
    const options = { spec: { shareProcessNamespace: true } };
    expect(stop({ command: sh("app; true") }, DRAINS, options)).toMatchObject({ after: 0, code: 143, shell: "exited" });
  });
});

describe("entrypoint", () => {
  const behavior = { ...DRAINS, shell: "dash", entrypoint: ["/bin/sh", "-c"] };

  it("comes before the args, and gives way to a command", () => {
    expect(stop({ args: ["app"] }, behavior)).toMatchObject({ code: 137, ids: [] });
    expect(stop({ command: ["app"] }, behavior)).toMatchObject({ code: 0, ids: [] });
  });

  it("settles the guess about bare args", () => {
    expect(stop({ args: ["sleep", "3600"] }, { entrypoint: [] })).toMatchObject({ code: 137, ids: [] });
    expect(stop({ args: ["sleep", "3600"] }, { entrypoint: ["tini", "--"] })).toMatchObject({ after: 0, code: 143 });
  });
});

describe("a preStop hook that signals", () => {
  const hooked = (main, hook) => ({ command: sh(main), lifecycle: { preStop: { exec: { command: sh(hook) } } } });

  it.for([
    ["app; true", "sleep 2 && kill -TERM $(pidof app)", 7, 0],
    ["app; true", "pkill app; while pgrep app; do sleep 1; done", 5, 0],
    ["app; true", "kill $(cat /run/app.pid)", 5, 0],
    ["app; true", "killall -9 app", 0, 0],
    ["app; true", "kill 1", 30, 137],
    ["exec app", "kill 1; sleep 20", 5, 0],
    ["exec app", "kill -9 1; sleep 20", 25, 0],
  ])("%j with %j ends it after %d s with %d", ([main, hook, after, code]) => {
    expect(stop(hooked(main, hook), { ...DRAINS, shell: "dash" })).toMatchObject({ after, code, ids: [] });
  });

  it.for([
    ["sleep 2; nginx -s quit", 7],
    ["/usr/sbin/nginx -c /etc/nginx.conf -s quit; while killall -0 nginx; do sleep 1; done", 5],
    ["nginx -s quit; sleep 20", 5],
    ["apachectl -k graceful-stop", 5],
    ["pg_ctl -D $PGDATA stop -m fast", 5],
    ["redis-cli -h 127.0.0.1 SHUTDOWN", 5],
    ["pkill -INT app", 5],
    ["kill -QUIT $(cat /run/nginx.pid)", 5],
    ["killall -USR1 haproxy", 5],
    ["pidof app | xargs kill", 5],
    ["kill $(ps ax | grep app | awk '{print $1}')", 5],
    ["timeout 9 nginx -s stop", 5],
  ])("reaches the app past its shell with %j, under a guess", ([hook, after]) => {
    const result = stop(hooked("app | tee log", hook), { ...DRAINS, shell: "dash" });
    expect(result).toMatchObject({ after, code: 0 });
    expect(result.ids).toContain("hook:web/app/preStop");
  });

  it.for([
    "nginx -s reload",
    "pkill -QUIT java",
    "pkill --signal=HUP nginx",
    "redis-cli -h other shutdown",
    "kill $(pgrep sleep)",
    "timeout 1 sh -c 'sleep 2; pkill app'",
  ])("does not stop the app with %j", (hook) => {
    expect(stop(hooked("app | tee log", hook), { ...DRAINS, shell: "dash" }).code).toBe(137);
  });

  it("infers nothing from a hook whose time is declared", () => {
    const behavior = { ...DRAINS, hooks: { preStop: { takes: "10s" } } };
    expect(stop(hooked("exec nginx", "nginx -s quit"), behavior)).toMatchObject({ after: 15, ids: [] });
  });

  it("does not wait for ever on a signal that nothing explains", () => {
    const app = hooked("exec app", "kill -QUIT 1; while pgrep app; do sleep 1; done");
    expect(stop(app, DRAINS)).toMatchObject({ after: 5, ids: ["hook:web/app/preStop"] });
  });

  it("is a guess if nothing says what its signal means", () => {
    const app = hooked("exec app", "kill -QUIT 1; sleep 20");
    expect(stop(app, DRAINS)).toMatchObject({ after: 25, ids: ["hook:web/app/preStop"] });
    expect(stop(app, { ...DRAINS, onSignal: { SIGQUIT: { exitAfter: "1s" } } })).toMatchObject({ after: 1, ids: [] });
  });
});

describe("the stop signal", () => {
  const quits = { ...DRAINS, stopSignal: "SIGQUIT" };
  const named = { lifecycle: { stopSignal: "SIGUSR1" } };
  const gated = (runtime) => ({
    runtime,
    spec: { os: { name: "linux" } },
    kubelet: { featureGates: { ContainerStopSignals: true } },
  });

  it("is the image's, and has a reaction of its own", () => {
    const behavior = { ...quits, onSignal: { SIGQUIT: "ignore" } };
    expect(stop({}, behavior)).toMatchObject({ sent: "SIGQUIT", after: 30, code: 137, ids: [] });
  });

  it("is guessed to act as SIGTERM does", () => {
    expect(stop({}, quits)).toMatchObject({ after: 5, ids: ["sigterm:web/app"] });
  });

  it("misses a trap on TERM", () => {
    const app = { command: sh("trap 'exit 0' TERM; sleep infinity & wait") };
    expect(stop(app, { stopSignal: "SIGQUIT" })).toMatchObject({ after: 30, code: 137 });
  });

  it("is the manifest's where the runtime heeds that, and else the image's", () => {
    expect(stop(named, quits, gated(crio()))).toMatchObject({ sent: "SIGUSR1", after: 5, ids: ["signal:web/app"] });
    expect(stop(named, quits, gated(containerd())).sent).toBe("SIGQUIT");
    expect(stop(named, quits, gated({ ...containerd(), stopContainer: undefined })).sent).toBe("SIGQUIT");
  });

  it("can be rewritten by dumb-init", () => {
    const command = ["dumb-init", "--rewrite", "15:3", "nginx"];
    expect(stop({ command }, { ...DRAINS, onSignal: { SIGQUIT: { exitAfter: "9s" } } }).after).toBe(9);
  });

  it.for([{ stopSignal: "QUIT" }, { onSignal: { quit: "ignore" } }])("must be a signal's name in %j", (behavior) => {
    expect(thrownBy(() => stop({}, behavior)).message).toMatch(/Signal.*such as "SIGQUIT"/);
  });
});

describe("a command between the runtime and the app", () => {
  const DASH = { ...DRAINS, shell: "dash" };

  it.for([
    [["sh", "/run.sh"]],
    [["bash", "-c", "bash run.sh"]],
    [["/entrypoint.sh"]],
    [["tini", "--", "/run.sh"]],
    [["zsh", "-c", "app | tee x"]],
    [["npx", "next", "start"]],
    [["npm", "exec", "x"]],
  ])("is noted if it is not read: %j", ([command]) => {
    expect(stop({ command }, DASH, { strict: true })).toMatchObject({ after: 5, ids: ["signal:web/app"] });
  });

  it("is noted if it is the image's entry point", () => {
    const behavior = { ...DASH, entrypoint: ["docker-entrypoint.sh"] };
    expect(stop({ args: sh("node s.js") }, behavior).ids).toEqual(["signal:web/app"]);
  });

  it.for([
    [sh("/setup.sh && exec app"), 0],
    [["busybox", ...sh("app | tee x")], 137],
    [["env", "A=1", ...sh("app")], 137],
    [["env", "-u", "B", "A=1", "npm", "start"], 1],
    [["nohup", ...sh("app")], 137],
    [["npm", "--silent", "start"], 1],
    [["npm", "--prefix", "/app", "start"], 1],
  ])("is followed in %j", ([command, code]) => {
    expect(stop({ command }, DASH)).toMatchObject({ code, ids: [] });
  });
});

describe("the name of a signal", () => {
  it.for([
    [{ onSignal: { SIGTREM: "ignore" } }, 'Did you mean "SIGTERM"?'],
    [{ stopSignal: "SIGQUITT" }, 'Did you mean "SIGQUIT"?'],
    [{ onSignal: { SIGKILL: "ignore" } }, "no process can catch"],
    [{ onSignal: { SIGSTOP: "ignore" } }, "no process can catch"],
  ])("is refused in %j", ([behavior, words]) => {
    const error = thrownBy(() => started(pod(), { behavior }));
    expect(error.name).toBe("InputError");
    expect(error.message).toContain(words);
  });

  it("may be a real-time one", () => {
    expect(stop({}, { ...DRAINS, stopSignal: "SIGRTMIN+3" }).sent).toBe("SIGRTMIN+3");
  });
});
