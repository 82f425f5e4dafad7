import { Simulation } from "kubelet-sim";
import { expect, it } from "vitest";

it("gives a Deployment's pod the name that the first release gave it, though more is defaulted now", () => {
  const labels = { app: "web" };
  const containers = [{ name: "app", image: "web:1" }];
  const volumes = [{ name: "settings", configMap: { name: "settings" } }];
  const spec = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers, volumes } } };
  const sim = new Simulation();
  sim.apply({ apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "web" }, spec });
  sim.advance("5s");

  const [pod] = sim.list("pod");
  expect(pod.spec.volumes[0].configMap).toEqual({ name: "settings", defaultMode: 0o644 });
  expect(pod.metadata.name).toBe("web-6f89c6cb8-h542j");
});
