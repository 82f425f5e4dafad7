import { runScenario, Simulation, timelineSvg } from "kubelet-sim";
import { expect, test } from "vitest";
import { play, podNamed, quoting, rollout } from "./fixtures";

test("the picture in the docs is that of the example", async () => {
  await expect(timelineSvg(runScenario(rollout))).toMatchFileSnapshot("../../docs/timeline.svg");
});

test("the legend has only what appears", () => {
  const [restart, sidecars] = [timelineSvg(play("probe-liveness-restart")), timelineSvg(play("sidecar-stop-order"))];
  for (const entry of [">SIGKILL<", ">probe fails<"]) {
    expect(restart).toContain(entry);
    expect(sidecars).not.toContain(entry);
  }
});

test("a node has a lane only if something happened to it", () => {
  expect(timelineSvg(play("shutdown-graceful"))).toMatch(/>node\/node-1<[^]*: shutting down<[^]*: powered off</);
  expect(timelineSvg(play("sidecar-stop-order"))).not.toContain("node/node-1");
});

test("days of a crash loop are folded", () => {
  const sim = new Simulation();
  sim.behave({ exit: { after: "1s", code: 1 } });
  sim.apply(podNamed("web"));
  sim.advance("3d");
  const svg = timelineSvg(sim);
  expect(svg).toContain("too dense to draw");
  expect(svg.length).toBeLessThan(20_000);
});

test("of many pods it keeps those that failed, and says how many it left out", () => {
  const sim = new Simulation();
  sim.apply(Array.from({ length: 100 }, (_, index) => podNamed(`web-${index}`)));
  sim.advance("1m");
  sim.crash("pod/web-99");
  const svg = timelineSvg(sim);
  expect(svg).toContain("Left out: 40 more pods");
  expect(svg).toContain(">web-99<");
  expect(svg).not.toContain(">web-98<");
});

test("users' text stays text", () => {
  const svg = timelineSvg(quoting("<b>&\x1b\uffff"));
  expect(svg).toContain("&#60;b&#62;&#38;");
  expect(svg).not.toMatch(/<b>|&(?!#\d+;)|\uffff/);
  expect(svg).not.toContain("\x1b");
});

test("a run of no length with no trace is still a picture, which says so", () => {
  const svg = timelineSvg(new Simulation({ trace: "off" }));
  expect(svg).toContain("The trace is off");
  expect(svg).not.toMatch(/NaN|Infinity|undefined/);
});

test("a process that is still booting when its postStart hook ends is drawn as booting", () => {
  const sim = new Simulation();
  sim.behave({ listensAfter: "10s", hooks: { postStart: { takes: "2s" } } });
  sim.apply(podNamed("web", { lifecycle: { postStart: { exec: { command: ["warm-up"] } } } }));
  sim.advance("20s");
  expect(timelineSvg(sim)).toMatch(/: postStart<[^]*>2\.\d+s to 10\.\d+s: booting</);
});
