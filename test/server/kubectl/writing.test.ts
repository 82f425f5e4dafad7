import { describe, expect, test } from "vitest";
import { budget, deployment, eventually, pod } from "../clients/cluster";
import { connect, rowsOf } from "./kubectl";

const IMAGES = "get pods --field-selector=status.phase=Running -o jsonpath={.items[*].spec.containers[0].image}";
const withMode = deployment("web", 2, { env: [{ name: "MODE", value: "fast" }] });

describe("apply", () => {
  test("creates, leaves alone, and removes what the manifest has lost", async () => {
    const { kubectl } = await connect();
    expect(await kubectl("apply -f -", withMode)).toBe("deployment.apps/web created");
    expect(await kubectl("apply -f -", withMode)).toBe("deployment.apps/web unchanged");
    expect(await kubectl("apply -f -", deployment("web", 3))).toBe("deployment.apps/web configured");

    const { spec } = JSON.parse(await kubectl("get deployment web -o json"));
    expect(spec.replicas).toBe(3);
    expect(spec.template.spec.containers[0]).not.toHaveProperty("env");
  });

  test("--server-side does the same, and reports a conflict", async () => {
    const { kubectl, failureOf } = await connect();
    const apply = async (manifest, flags = "") =>
      JSON.parse(await kubectl(`apply --server-side -f - -o json${flags}`, manifest));
    await apply(withMode);
    expect((await apply(withMode)).metadata.generation).toBe(1);
    expect((await apply(deployment("web"))).spec.template.spec.containers[0]).not.toHaveProperty("env");

    await kubectl("scale deployment web --replicas=5");
    expect(await failureOf("apply --server-side -f -", deployment("web"))).toMatch(/1 conflict.*\.spec\.replicas/);
    expect((await apply(deployment("web"), " --force-conflicts")).spec.replicas).toBe(2);
  });

  test("stores nothing of a dry run or a bad manifest", async () => {
    const { sim, kubectl, failureOf } = await connect();
    expect(await kubectl("apply --dry-run=server -f -", pod("web"))).toBe("pod/web created (server dry run)");
    expect(await failureOf("apply -f -", pod("web", { imagePolicy: "Always" }))).toContain(
      'unknown field "spec.containers[0].imagePolicy"',
    );
    expect(await failureOf("apply -f -", pod("web", { image: "" }))).toBe(
      'The Pod "web" is invalid: spec.containers[0].image: Required value',
    );
    expect(sim.podTable()).toBe("No resources found");
  });
});

test("create deployment says that its protobuf is not read, and works by way of a manifest", async () => {
  const { kubectl, failureOf } = await connect();
  const create = "create deployment web --image=example/app:1";
  expect(await failureOf(create)).toContain("kubelet-sim does not read protobuf");
  const manifest = JSON.parse(await kubectl(`${create} --dry-run=client -o json`));
  expect(await kubectl("create -f -", manifest)).toBe("deployment.apps/web created");
});

test("delete waits out the grace period of a pod that ignores SIGTERM", async () => {
  const { sim, kubectl } = await connect();
  sim.behave({ onSigterm: "ignore" });
  sim.apply(pod("web", {}, { terminationGracePeriodSeconds: 100 }));
  sim.advance("10s");
  const before = sim.now;
  expect(await kubectl("delete pod web")).toMatch(/^pod "web" deleted/);
  expect(sim.now - before).toBeGreaterThanOrEqual(100_000);
  expect(sim.podTable()).toBe("No resources found");
});

describe("rollout", () => {
  async function rolledOut() {
    const connection = await connect();
    connection.sim.apply(deployment("web"));
    connection.sim.advance("10s");
    const status = async () =>
      expect(await connection.kubectl("rollout status deployment/web")).toMatch(/"web" successfully rolled out$/);
    return { ...connection, status };
  }

  test("status follows scale", async () => {
    const { kubectl, status } = await rolledOut();
    expect(await kubectl("scale deployment web --current-replicas=2 --replicas=4")).toBe("deployment.apps/web scaled");
    await status();
    expect(rowsOf(await kubectl("get deployment web"))[1].slice(0, 4)).toEqual(["web", "4/4", "4", "4"]);
  });

  test("undo takes back set image, and history shows both", async () => {
    const { kubectl, status } = await rolledOut();
    expect(await kubectl("set image deployment/web app=example/app:2")).toBe("deployment.apps/web image updated");
    await status();
    await eventually(async () => expect(await kubectl(IMAGES)).toBe("example/app:2 example/app:2"));

    expect(await kubectl("rollout undo deployment/web")).toBe("deployment.apps/web rolled back");
    await status();
    await eventually(async () => expect(await kubectl(IMAGES)).toBe("example/app:1 example/app:1"));
    expect((await kubectl("rollout history deployment/web")).match(/^\d+/gm)).toEqual(["2", "3"]);
  });

  test("restart replaces every pod", async () => {
    const { sim, kubectl, status } = await rolledOut();
    const before = sim.workload("deployment/web").pods.map(({ name }) => name);
    expect(await kubectl("rollout restart deployment/web")).toBe("deployment.apps/web restarted");
    await status();
    sim.advance("10s");
    const after = sim.workload("deployment/web").pods.map(({ name }) => name);
    expect(new Set([...before, ...after]).size).toBe(4);
    expect(after).toHaveLength(2);
  });

  test("status fails at the progress deadline", async () => {
    const { sim, failureOf } = await rolledOut();
    sim.behave({ match: { image: "example/typo:1" }, imagePull: { fails: true } });
    sim.apply(deployment("web", 2, { image: "example/typo:1" }));
    sim.advance("9m");
    expect(await failureOf("rollout status deployment/web")).toBe(
      'error: deployment "web" exceeded its progress deadline',
    );
  });
});

describe("drain", () => {
  test("moves the pods to another node, which cordon can forbid", async () => {
    const { sim, kubectl } = await connect({ nodes: 2 });
    expect(await kubectl("cordon node-2")).toBe("node/node-2 cordoned");
    sim.apply(deployment("web"));
    sim.advance("10s");
    expect(await kubectl("uncordon node-2")).toBe("node/node-2 uncordoned");

    const output = await kubectl("drain node-1");
    expect(output.match(/ evicted$/gm)).toHaveLength(2);
    expect(output).toMatch(/node\/node-1 drained$/);
    expect(await kubectl("get pods -o jsonpath={.items[*].spec.nodeName}")).toBe("node-2 node-2");
    expect(rowsOf(await kubectl("get nodes")).map(([, status]) => status)).toEqual([
      "STATUS",
      "Ready,SchedulingDisabled",
      "Ready",
    ]);
  });

  test("is held up by a disruption budget", async () => {
    const { sim, start } = await connect();
    sim.apply([deployment("web"), budget("web", 2)]);
    sim.advance("10s");
    const { output } = start("drain node-1");
    await eventually(() =>
      expect(output.stderr).toContain("Cannot evict pod as it would violate the pod's disruption budget."),
    );
    expect(sim.podTable()).not.toContain("Terminating");
  });
});
