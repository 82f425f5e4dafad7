// Real programs on a machine that may be busy: a time is only ever held to be at least what the program waits for.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "kubelet-sim";
import { measure, MeasureError } from "kubelet-sim/measure";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { parseDuration } from "../../src/clock/duration";
import { bytesOf } from "../../src/objects/quantity";
import { folder, kubeletSim, workload } from "../cli/command";
import { behaviorsIn, here, listening, serverOptions } from "./fixtures";

const isLinux = process.platform === "linux";

async function measured(mode, options = {}) {
  const measurement = await measure({ ...(await serverOptions(mode)), ...options });
  expect(behaviorsIn(measurement.text)).toEqual([measurement.behavior]);
  return measurement;
}

async function command(mode, ...flags) {
  const { port, command } = await serverOptions(mode);
  return ["measure", "--port", String(port), "--runs", "1", ...flags, "--", ...command];
}

describe("the stop", () => {
  test("a handler that exits gives its code", async () => {
    const { behavior, text } = await measured("exits", { runs: 2 });
    expect(behavior.onSigterm).toMatchObject({ code: 3 });
    expect(text).toMatch(/listensAfter: \S+ # Port \d+ opened after .*, in 4 starts/);
  });

  test("a process that outlasts the grace period ignores the signal, and is waited for once", async () => {
    const onProgress = vi.fn();
    const { behavior } = await measured("ignores", { gracePeriod: "1s", runs: 2, onProgress });
    expect(behavior.onSigterm).toBe("ignore");
    expect(onProgress.mock.calls.filter(([text]) => text.includes("SIGTERM"))).toHaveLength(1);
  });

  test.runIf(isLinux)("a process with no handler dies here, and ignores the signal in a container", async () => {
    const options = await serverOptions("unhandled");
    // Unlike Node, a shell does not catch the signal, so the verdict rests on no time.
    const { behavior, text } = await measure({
      ...options,
      command: ["sh", "-c", '"$@"; exit', "sh", ...options.command],
    });
    expect(behavior.onSigterm).toBe("ignore");
    expect(text).toContain("SIGTERM killed it in this measurement, as it has no handler");
  });

  test("a handler that ends by raising the signal is no missing handler", async () => {
    const { behavior, text } = await measured("reraises");
    expect(parseDuration(behavior.onSigterm.exitAfter)).toBeGreaterThanOrEqual(590);
    expect(behavior.onSigterm.code).toBeUndefined();
    expect(text).toContain("It ends by sending itself SIGTERM");
  });

  test("nor is one that does so as soon as no connection is open", async () => {
    const { behavior } = await measured("drainsAndReraises", { gracePeriod: "5s" });
    expect(behavior.onSigterm).toHaveProperty("keepsConnections");
  });

  test("errors on an open port", async () => {
    const { behavior, text } = await measured("errors");
    expect(behavior.onSigterm).toHaveProperty("failsRequests");
    expect(behavior.onSigterm).not.toHaveProperty("failsReadiness");
    expect(text).toContain("It answered 503 from");
  });

  test("a readiness probe that fails while requests are served", async () => {
    const { behavior } = await measured("unready", { probes: { readiness: "/ready" } });
    expect(behavior.onSigterm).toHaveProperty("failsReadiness");
    expect(behavior.onSigterm).not.toHaveProperty("failsRequests");
  });

  test("a rate limit is not taken for a probe that the signal fails", async () => {
    const { behavior, text } = await measured("limits", { probes: { readiness: "/ready" } });
    expect(behavior.onSigterm).not.toHaveProperty("failsReadiness");
    expect(text).toContain("It answered 429");
  });

  test("server.close() waits for kept-alive connections", async () => {
    const { behavior } = await measured("closes", { gracePeriod: "5s" });
    expect(behavior.onSigterm).toHaveProperty("closesPort");
    expect(parseDuration(behavior.onSigterm.keepsConnections)).toBeGreaterThanOrEqual(190);
  });

  test("a process that closes its port and stays", async () => {
    const { behavior } = await measured("lingers", { gracePeriod: "2s" });
    expect(behavior.onSigterm).toEqual({ closesPort: expect.anything(), exitAfter: "24h" });
  });
});

describe("the command", () => {
  test("takes probes and the match from a manifest, and its output goes into check", async () => {
    const httpGet = { path: "ready", port: "http", httpHeaders: [{ name: "X-Probe", value: "kubelet" }] };
    const app = {
      ports: [{ name: "http", containerPort: 8080 }],
      readinessProbe: { httpGet },
      livenessProbe: { exec: { command: ["true"] } },
    };
    const manifest = join(folder({ "web.yaml": workload({ app }) }), "web.yaml");
    const { code, stdout, stderr } = await kubeletSim(await command("warms", "--manifest", manifest));
    expect([code, stderr]).toEqual([0, ""]);
    const [behavior] = behaviorsIn(stdout);
    expect(behavior.match).toEqual({ workload: "web", container: "app" });
    expect(parseDuration(behavior.listensAfter)).toBeGreaterThanOrEqual(500);
    expect(parseDuration(behavior.probes.readiness.failing[0].to)).toBeGreaterThanOrEqual(1500);
    if (isLinux) expect(bytesOf(behavior.memory)).toBeGreaterThan(bytesOf("150Mi"));
    expect(stdout).toContain("liveness probe was not tried: it runs a command");

    const checked = await kubeletSim(["check", manifest, "--behaviors", "-", "-o", "json"], { input: stdout });
    const [{ figures }] = JSON.parse(checked.stdout).workloads;
    expect(figures.filter(({ name }) => /readyAfter|stopTakes/.test(name))).toMatchObject([
      { guesses: [] },
      { guesses: [] },
    ]);
  });

  test("sends the image's stop signal, and shows progress on a terminal", async () => {
    const input = JSON.stringify({ config: { StopSignal: "SIGQUIT" } });
    const { stdout, stderr } = await kubeletSim(await command("quits", "--image", "-"), { input, isTTY: true });
    expect(behaviorsIn(stdout)).toMatchObject([{ stopSignal: "SIGQUIT" }, { onSignal: { SIGQUIT: { code: 0 } } }]);
    expect(stderr).toContain("Run 1 of 1: SIGQUIT under new connections");
  });

  test("a server that speaks no HTTP needs --tcp", async () => {
    expect(await kubeletSim(await command("redis"))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("--tcp"),
    });
    const [behavior] = behaviorsIn((await kubeletSim(await command("redis", "--tcp"))).stdout);
    expect(behavior.onSigterm).toMatchObject({ code: 3 });
    expect(behavior.requestTakes).toBeUndefined();
  });

  test.each([
    ["", "there is nothing to measure"],
    ["pods.json", "--port: is needed"],
    ["--port 20001", "--port: it is for a program"],
    ["--port 0 -- app", "whole number from 1 to 65535"],
    ["--port 20001 --timeout 5 -- app", "needs a unit"],
    ["--port 20001 --grace-period 0s -- app", "--grace-period: must be over 0"],
    ["--port 20001 --signal KILL -- app", "--signal: must be a signal that a process can catch"],
    ["--port 20001 --readiness ready -- app", '--readiness: must begin with "/"'],
    ["--port 20001 --tcp --path /a -- app", "--path: there are no requests"],
    ["--port 20001 app --port 20002", "the command: a flag follows it"],
    ["--image - --pods -", "cannot also hold --pods"],
  ])("refuses `measure %s`", async (args, message) => {
    const { code, stdout, stderr } = await kubeletSim(["measure", ...args.split(" ").filter(Boolean)]);
    expect([code, stdout]).toEqual([2, ""]);
    expect(stderr).toContain(message);
  });

  test("asks which container of a manifest is meant", async () => {
    const input = JSON.stringify([workload(), workload({ name: "api" })]);
    const { stderr } = await kubeletSim(["measure", "--manifest", "-", "--", "app"], { input });
    expect(stderr).toContain("Choose with --workload and --container from deployment/web (app), deployment/api (app)");
  });
});

describe("what cannot be measured", () => {
  test("a port that is in use, for which nothing is started", async () => {
    const { server, port } = await listening();
    onTestFinished(() => void server.close());
    const marker = join(folder({}), "started");
    const attempt = measure({
      port,
      command: [process.execPath, "-e", "fs.writeFileSync(process.argv[1], '')", marker],
    });
    await expect(attempt).rejects.toThrow(`Port ${port} is in use already`);
    expect(existsSync(marker)).toBe(false);
  });

  test("a command line in one word, which no shell reads", async () => {
    const attempt = measure({ ...(await serverOptions("exits")), command: ["true; true"] });
    await expect(attempt).rejects.toThrow(/"true; true" cannot be run: no such file.*without a shell/);
  });

  test("a program that exits, whose output is quoted as text", async () => {
    const command = [process.execPath, "-e", String.raw`fs.writeSync(2, "no \x1b[2Jconfig\n"); process.exitCode = 7`];
    const attempt = measure({ ...(await serverOptions("exits")), command });
    await expect(attempt).rejects.toThrow(MeasureError);
    await expect(attempt).rejects.toThrow(
      /exited with code 7 after .* before port \d+ opened.*\| no \\u\{1b\}\[2Jconfig/s,
    );
  });

  test("a program that fails requests before the signal", async () => {
    await expect(measured("tires")).rejects.toThrow("answered 503 under load, before it was sent SIGTERM");
  });

  test("a port that never opens, and a path that is never served", async () => {
    await expect(measured("silent", { timeout: "500ms" })).rejects.toThrow(/timeout of 500ms ran out before port/);
    await expect(measured("broken", { timeout: "8s" })).rejects.toThrow("it served GET /: its last answer was 500");
  });

  test.each([{ command: "node server.js" }, { command: [] }, { port: 1.5 }, { rusn: 2 }, { probes: { ready: "/" } }])(
    "the options %j",
    (options) => expect(measure({ command: ["app"], port: 20_001, ...options })).rejects.toThrow(InputError),
  );
});

describe.runIf(isLinux)("no process is left", () => {
  const pidsIn = (file) => readFileSync(file, "utf8").trim().split("\n");
  // Where nothing reaps orphans, a zombie stays.
  const runs = (pid) => existsSync(`/proc/${pid}`) && !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  const eventually = (check) => vi.waitFor(check, { timeout: 60_000 });
  const started = (file) => eventually(() => expect(pidsIn(file)).toHaveLength(2));
  const expectNoneLeft = (file) => eventually(() => expect(pidsIn(file).filter(runs)).toEqual([]));

  test("after a measurement, not even one in a session of its own", async () => {
    const file = join(folder({}), "pids");
    const listeners = process.listenerCount("SIGINT");
    await measure(await serverOptions("exits", file));
    expect(pidsIn(file)).toHaveLength(4);
    await expectNoneLeft(file);
    expect(process.listenerCount("SIGINT")).toBe(listeners);
  });

  test("after a program that has put itself in the background", async () => {
    const file = join(folder({}), "pids");
    const { port, command } = await serverOptions("silent", file);
    const script = '(setsid "$@" &); until [ -s "$5" ]; do sleep 0.1; done';
    await expect(measure({ port, command: ["sh", "-c", script, "sh", ...command] })).rejects.toThrow("foreground");
    await expectNoneLeft(file);
  });

  test("after an abort", async () => {
    const [file, controller] = [join(folder({}), "pids"), new AbortController()];
    const attempt = measure({ ...(await serverOptions("silent", file)), signal: controller.signal });
    await started(file);
    controller.abort();
    await expect(attempt).rejects.toThrow("aborted");
    await expectNoneLeft(file);
  });

  test("after Ctrl-C", async () => {
    const file = join(folder({}), "pids");
    const { port, command } = await serverOptions("silent", file);
    const args = [
      "--import",
      "tsx",
      here("../../src/cli/main.ts"),
      "measure",
      "--port",
      String(port),
      "--",
      ...command,
    ];
    const cli = spawn(process.execPath, args, { stdio: "ignore" });
    onTestFinished(() => void cli.kill());
    await started(file);
    cli.kill("SIGINT");
    expect(await once(cli, "exit")).toEqual([null, "SIGINT"]);
    await expectNoneLeft(file);
  });
});
