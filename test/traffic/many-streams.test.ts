// Each stream and load balancer hears only of what is its own, and what that is can change.
import { describe, expect, test } from "vitest";
import { deployment, pod, running, service, stated } from "./web";

const named = (name, object) => ({ ...object, metadata: { ...object.metadata, name } });
const services = () => [service(), named("api", service({ selector: { app: "api" } }))];
const BALANCER = { registersAfter: 0, deregistersAfter: 0 };

/** Whether each is served, once the last change has had its effect. */
function areServed(sim, ...traffics) {
  sim.advance("1m");
  const before = traffics.map(({ served }) => served);
  sim.advance("1s");
  return traffics.map(({ served }, index) => served > before[index]);
}

describe.for(["a proxy", "a load balancer"])("through %s", (way) => {
  function start() {
    const sim = running([...services(), pod("a")]);
    const traffics = ["service/web", "service/api"].map((ref) => {
      if (way === "a proxy") return sim.traffic(ref, stated);
      sim.loadBalancer(ref, BALANCER);
      return sim.traffic(ref, { rate: 100, requestTakes: 0 });
    });
    expect(areServed(sim, ...traffics)).toEqual([true, false]);
    return { sim, traffics };
  }

  test("a pod that is labelled anew moves to the other Service", () => {
    const { sim, traffics } = start();
    sim.patch("pod/a", { metadata: { labels: { app: "api" } } });
    expect(areServed(sim, ...traffics)).toEqual([false, true]);
  });

  test("a Service that is made anew with another selector finds that selector's later pods", () => {
    const { sim, traffics } = start();
    sim.delete("service/web");
    sim.apply(service({ selector: { app: "next" } }));
    expect(areServed(sim, ...traffics)).toEqual([false, false]);
    sim.apply({ ...pod("b"), metadata: { name: "b", labels: { app: "next" } } });
    expect(areServed(sim, ...traffics)).toEqual([true, false]);
  });
});

describe("to a workload", () => {
  test("lets go of the pods that outlive it, and follows it when it is made anew", () => {
    const sim = running([deployment(2)], { onSigterm: "ignore" });
    const traffic = sim.traffic("deployment/web", stated);
    sim.delete("deployment/web");
    expect(areServed(sim, traffic)).toEqual([false]);
    expect(traffic.windows.at(-1)).toMatchObject({ outcome: "unrouted" });
    sim.apply(deployment(1));
    expect(areServed(sim, traffic)).toEqual([true]);
  });

  test("lets go of a pod that its controller releases", () => {
    const sim = running([{ ...deployment(1), kind: "ReplicaSet" }]);
    const traffic = sim.traffic("replicaset/web", stated);
    sim.patch(sim.workload("replicaset/web").pods[0], { metadata: { labels: { app: "other" } } });
    sim.patch("replicaset/web", { spec: { replicas: 0 } });
    expect(areServed(sim, traffic)).toEqual([false]);
    expect(sim.list("pod")).toHaveLength(1);
  });

  test("sends nothing to the pods of a namesake in another API group", () => {
    const namesake = { apiVersion: "example.com/v1", kind: "Deployment" };
    const sim = running([deployment(0)]);
    const [{ metadata }] = sim.apply({ ...namesake, metadata: { name: "web", namespace: "default" } });
    const ownerReferences = [{ ...namesake, name: "web", uid: metadata.uid, controller: true }];
    const traffic = sim.traffic("deployment/web", stated);
    sim.apply({ ...pod("a"), metadata: { name: "a", ownerReferences } });
    expect(areServed(sim, traffic)).toEqual([false]);
    expect(sim.pod("a").ready).toBe(true);
  });
});
