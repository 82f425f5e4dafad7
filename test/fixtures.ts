import { Simulation } from "kubelet-sim";

export const http = (fields = {}) => ({ httpGet: { path: "/healthz", port: 8080 }, ...fields });
export const exec = (fields = {}, command = ["/bin/check"]) => ({ exec: { command }, ...fields });
export const container = (name, fields = {}) => ({ name, image: `example/${name}:1`, ...fields });
export const sidecar = (name, fields = {}) => container(name, { restartPolicy: "Always", ...fields });

/** A pod whose one container is called `app`, unless the spec says otherwise. */
export const pod = (app = {}, spec = {}, name = "web") => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name, labels: { app: name } },
  spec: { containers: [container("app", app)], ...spec },
});

/** A simulation that has applied the pod, and has run for a while. */
export function started(manifest, { behavior = {}, after = "10s", ...options } = {}) {
  const sim = new Simulation(options);
  sim.behave(...[behavior].flat());
  sim.apply(manifest);
  const web = sim.pod(manifest.metadata.name);
  sim.advance(after);
  return { sim, web };
}

export const recordsOf = (sim, type, fields = {}) =>
  sim.trace.filter(
    (record) => record.type === type && Object.entries(fields).every(([key, value]) => record[key] === value),
  );

/** In seconds. */
export const timesOf = (sim, type, fields) => recordsOf(sim, type, fields).map(({ at }) => at / 1000);

export const gapsOf = (times) => times.slice(1).map((time, index) => Math.round((time - times[index]) * 1000) / 1000);

export const messagesOf = (handle, reason) =>
  handle.events.filter((event) => event.reason === reason).map(({ message }) => message);

export const idsOf = (subject) => subject.assumptions.map(({ id }) => id);

export function thrownBy(act) {
  try {
    act();
  } catch (error) {
    return error;
  }
  throw new Error("Nothing was thrown");
}
