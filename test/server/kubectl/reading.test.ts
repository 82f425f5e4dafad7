import { describe, expect, test } from "vitest";
import { deployment, eventually, pod, widget, widgetDefinition } from "../clients/cluster";
import { connect, rowsOf } from "./kubectl";

const service = {
  apiVersion: "v1",
  kind: "Service",
  metadata: { name: "web" },
  spec: { selector: { app: "web" }, ports: [{ port: 80 }] },
};

describe("get", () => {
  test("prints the simulation's own pod table, and more with -o wide", async () => {
    const { sim, kubectl } = await connect({ speed: 0 });
    sim.behave({ match: { pod: "crash" }, exit: { after: "1s", code: 1 } });
    sim.apply([pod("crash"), pod("web")]);
    sim.advance("5m");

    expect(await kubectl("get pods")).toBe(sim.podTable());
    expect(rowsOf(await kubectl("get pod web -o wide"))).toEqual([
      ["NAME", "READY", "STATUS", "RESTARTS", "AGE", "IP", "NODE", "NOMINATED NODE", "READINESS GATES"],
      ["web", "1/1", "Running", "0", "5m", sim.pod("web").object.status.podIP, "node-1", "<none>", "<none>"],
    ]);
  });

  test("all", async () => {
    const { sim, kubectl } = await connect({ speed: 0 });
    sim.apply([deployment("web", 1), service]);
    sim.advance("1m");
    const rows = rowsOf(await kubectl("get all --no-headers"));
    expect(rows.map(([name]) => name.split("/")[0])).toEqual([
      "pod",
      "service",
      "service",
      "deployment.apps",
      "replicaset.apps",
    ]);
    expect(rows).toContainEqual(["deployment.apps/web", "1/1", "1", "1", "60s"]);
  });

  test("-w prints a row for each change", async () => {
    const { sim, start } = await connect({ speed: 0 });
    sim.apply(pod("web"));
    const { output } = start("get pods -w");
    await eventually(() => expect(output.stdout).toContain("Pending"));

    sim.advance("10s");
    sim.delete("pod/web");
    sim.advance("10s");
    const statuses = () => [...new Set(rowsOf(output.stdout.trimEnd()).map(([, , status]) => status))];
    await eventually(() =>
      expect(statuses()).toEqual(["STATUS", "Pending", "ContainerCreating", "Running", "Terminating", "Completed"]),
    );
  });

  test("prints a custom resource's own columns", async () => {
    const { kubectl } = await connect();
    await kubectl("apply -f -", widgetDefinition);
    await kubectl("wait --for=condition=Established crd/widgets.example.com");
    await kubectl("apply -f -", widget("first", 3));
    const patch = JSON.stringify({ status: { conditions: [{ type: "Ready", status: "True" }] } });
    await kubectl(`patch widget first --subresource=status --type=merge -p ${patch}`);
    expect(rowsOf(await kubectl("get wd"))).toEqual([
      ["NAME", "SIZE", "READY"],
      ["first", "3", "True"],
    ]);
  });
});

test("describe shows a pod, a Deployment, a Service and a node, with their Events", async () => {
  const { sim, kubectl } = await connect({ speed: 0 });
  sim.behave({ match: { pod: "typo" }, imagePull: { fails: true } });
  sim.apply([pod("typo"), deployment("web"), service]);
  sim.advance("1m");

  expect(await kubectl("describe pod typo")).toMatch(/Events:.*Warning +Failed .* kubelet +.*Error: ErrImagePull/s);
  expect(await kubectl("describe deployment web")).toMatch(/2 desired \| 2 updated.*Scaled up replica set web-/s);
  expect(await kubectl("describe service web")).toMatch(/Endpoints: +[\d.]+:80,[\d.]+:80\n/);
  expect(await kubectl("describe node node-1")).toMatch(/Non-terminated Pods: +\(3 in total\)/);
});

describe("logs", () => {
  const command = ["sh", "-c", "echo one; sleep 60; echo two; exit 1"];

  test("of this run and the one before", async () => {
    const { sim, kubectl } = await connect({ speed: 0 });
    sim.apply(pod("web", { command }));
    sim.advance("90s");
    expect(await kubectl("logs web")).toBe("one");
    expect(await kubectl("logs web --previous")).toBe("one\ntwo");
    expect(await kubectl("logs web --previous --tail=1 --timestamps")).toMatch(/^\d{4}-\S+Z two$/);
  });

  test("-f ends with the container", async () => {
    const { sim, start } = await connect({ speed: 0 });
    sim.apply(pod("task", { command }, { restartPolicy: "Never" }));
    sim.advance("10s");
    const { output, ended } = start("logs -f task");
    await eventually(() => expect(output.stdout).toBe("one\n"));
    sim.advance("2m");
    expect(await ended).toEqual({ code: 0, stdout: "one\ntwo\n", stderr: "" });
  });
});

test("wait ends when a pod is Ready, or at its timeout", async () => {
  const { sim, kubectl, failureOf } = await connect();
  sim.behave({ listensAfter: "45s" }, { match: { pod: "typo" }, imagePull: { fails: true } });
  sim.apply([pod("web", { readinessProbe: { tcpSocket: { port: 80 } } }), pod("typo")]);

  expect(await kubectl("wait --for=condition=Ready pod/web --timeout=60s")).toBe("pod/web condition met");
  expect(sim.now).toBeGreaterThan(45_000);
  expect(await failureOf("wait --for=condition=Ready pod/typo --timeout=1s")).toBe(
    "error: timed out waiting for the condition on pods/typo",
  );
});

test.each(["exec web -- ls", "port-forward web :80"])("%s says that it is not served", async (line) => {
  const { sim, failureOf } = await connect({ speed: 0 });
  sim.apply(pod("web"));
  sim.advance("10s");
  expect(await failureOf(line)).toContain("kubelet-sim does not serve");
});
