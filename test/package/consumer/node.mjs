import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { InputError, Simulation } from "kubelet-sim";
import { measure } from "kubelet-sim/measure";
import { serve } from "kubelet-sim/server";
import { start } from "./start.cjs";

const require = createRequire(import.meta.url);

test("a pod becomes ready", () => {
  const sim = start();
  assert.ok(sim.runUntil(() => sim.pod("web").ready) >= 20_000);
});

test("what a CommonJS helper makes is an instance of the imported class", () => {
  assert.ok(start() instanceof Simulation);
  assert.throws(() => start().advance("soon"), InputError);
});

test("the bundler has renamed no export, and has kept the messages of the schemas", async () => {
  for (const [name, exported] of Object.entries(await import("kubelet-sim"))) assert.equal(exported.name, name);
  assert.throws(() => start().behave({ ports: [0] }), /ports\[0\]: Too small: expected number to be >=1/);
});

test("measure throws the main entry's errors", async () => {
  await assert.rejects(measure({ command: [], port: 8080 }), InputError);
});

test("the server answers for a simulation of the main entry", async () => {
  const server = await serve(start());
  const response = await fetch(`${server.url}/api/v1/pods`, { headers: { authorization: `Bearer ${server.token}` } });
  assert.equal((await response.json()).items[0].metadata.name, "web");
  await server.close();
});

test("the JSON Schemas are there", () => {
  assert.ok(require("kubelet-sim/schemas/scenario.json").properties.until);
  assert.ok(require("kubelet-sim/schemas/behaviors.json").anyOf);
});
