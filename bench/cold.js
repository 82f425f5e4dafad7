// A fresh process that takes one pod through its life.
import { Simulation } from "kubelet-sim";

const sim = new Simulation();
sim.behave({ listensAfter: "0s", onSigterm: { exitAfter: "1s" } });
const app = { name: "app", image: "app:1.0", readinessProbe: { httpGet: { port: 8080 } } };
sim.apply({ apiVersion: "v1", kind: "Pod", metadata: { name: "web" }, spec: { containers: [app] } });
const web = sim.pod("web");
sim.runUntil(() => web.ready);
sim.delete(web);
sim.runUntil(() => web.deleted);
