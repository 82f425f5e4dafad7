// What the recordings config-* and start-* leave to the simulator alone: notes, options, versions and explanations.
import { AssumptionError, explain, Simulation, timeline } from "kubelet-sim";
import "kubelet-sim/vitest";
import { describe, expect, it } from "vitest";
import { container, http, idsOf, messagesOf, pod, recordsOf, started, thrownBy, timesOf } from "../fixtures";

const configMap = (data = { colour: "red" }) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: "settings" },
  data,
});
const fromKey = { env: [{ name: "A", valueFrom: { configMapKeyRef: { name: "settings", key: "colour" } } }] };
const mounting = (source) =>
  pod({ volumeMounts: [{ name: "conf", mountPath: "/conf" }] }, { volumes: [{ name: "conf", ...source }] });
const limited = (memory) => ({ resources: { limits: { memory } } });

describe("an object that a pod needs", () => {
  const pods = [
    ["env", pod(fromKey), "CreateContainerConfigError"],
    ["envFrom", pod({ envFrom: [{ configMapRef: { name: "settings" } }] }), "CreateContainerConfigError"],
    ["a volume", mounting({ configMap: { name: "settings" } }), "ContainerCreating"],
  ];

  it.each(pods)("in %s is taken to exist, with a note", (_, manifest) => {
    const { sim, web } = started(manifest);
    expect(web.ready).toBe(true);
    expect(idsOf(sim)).toContain("absent:configmap/settings");
  });

  it.each(pods)("in %s is missing without assumeObjectsExist, until it is applied", (_, manifest, status) => {
    const { sim, web } = started(manifest, { assumeObjectsExist: false });
    expect(web.status).toBe(status);
    for (const text of [explain(web), timeline(web)]) expect(text).toContain('configmap "settings" not found');
    sim.apply(configMap());
    sim.advance("20s");
    expect(web.ready).toBe(true);
    expect(explain(web)).not.toContain("not found");
  });

  it.each(pods)("in %s is missing once it has been deleted", (_, manifest, status) => {
    const sim = new Simulation();
    sim.apply(configMap());
    sim.delete("configmap/settings");
    sim.apply(manifest);
    sim.advance("10s");
    expect(sim.pod("web").status).toBe(status);
  });

  it("is named all through the back-off of a container that can no longer restart", () => {
    const { sim, web } = started(pod(fromKey));
    sim.apply(configMap());
    sim.delete("configmap/settings");
    sim.crash(web);
    sim.advance("30s");
    const seen = new Set();
    for (let step = 0; step < 60; step++) {
      sim.advance("10s");
      seen.add(web.status);
      expect(explain(web)).toContain('The last try to restart container app failed: configmap "settings" not found.');
    }
    expect([...seen].sort()).toEqual(["CrashLoopBackOff", "CreateContainerConfigError"]);
  });

  it("is looked for in the pod's own namespace", () => {
    const sim = new Simulation({ assumeObjectsExist: false });
    sim.apply(configMap(), { namespace: "other" });
    sim.apply(pod(fromKey));
    sim.advance("10s");
    expect(sim.pod("web").status).toBe("CreateContainerConfigError");
  });

  it("has the keys of a Secret's stringData", () => {
    const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "creds" }, stringData: { password: "x" } };
    const withKey = (key) => {
      const sim = new Simulation();
      sim.apply([secret, pod({ env: [{ name: "A", valueFrom: { secretKeyRef: { name: "creds", key } } }] })]);
      sim.advance("10s");
      return sim.pod("web").status;
    };
    expect(["password", "token"].map(withKey)).toEqual(["Running", "CreateContainerConfigError"]);
  });

  it("does not reach a kubelet that is cut off", () => {
    const { sim } = started(pod(fromKey), { assumeObjectsExist: false });
    sim.partition("node-1");
    sim.apply(configMap());
    sim.advance("30s");
    expect(recordsOf(sim, "container.started")).toEqual([]);
    sim.heal("node-1");
    sim.advance("1m");
    expect(recordsOf(sim, "container.started")).toHaveLength(1);
  });

  it("keeps a pod off every node if it is a claim", () => {
    const { sim, web } = started(mounting({ persistentVolumeClaim: { claimName: "data" } }), {
      assumeObjectsExist: false,
    });
    expect(explain(web)).toContain('persistentvolumeclaim "data" not found');
    sim.apply({ apiVersion: "v1", kind: "PersistentVolumeClaim", metadata: { name: "data" }, spec: {} });
    sim.advance("15s");
    expect(web.ready).toBe(true);
  });
});

describe("runAsNonRoot", () => {
  it("rests on a note until imageUser is declared", () => {
    const manifest = pod({}, { securityContext: { runAsNonRoot: true } });
    expect(idsOf(started(manifest).sim)).toContain("imageUser:web/app");
    expect(idsOf(started(manifest, { behavior: { imageUser: "1000:1000" } }).sim)).not.toContain("imageUser:web/app");
    const { web } = started(manifest, { behavior: { imageUser: 0 } });
    expect(explain(web)).toContain(
      "Container app cannot be created: container has runAsNonRoot and image will run as root.",
    );
  });

  it("can be lifted by the container", () => {
    const manifest = pod(
      { securityContext: { runAsNonRoot: false } },
      { securityContext: { runAsNonRoot: true, runAsUser: 0 } },
    );
    expect(started(manifest).web.ready).toBe(true);
  });
});

describe("an image's name", () => {
  const sha = `sha256:${"a".repeat(64)}`;
  it.each(["web", "localhost:5000/a/b_c__d-e:v1.2-RC_3", "Registry.Example.com/web", `web:1@${sha}`, "[::1]:5000/web"])(
    "can be %s",
    (image) => expect(started(pod({ image })).web.ready).toBe(true),
  );

  it.each([
    "web:",
    "web:${TAG}",
    "org/Web:1",
    "web:1:2",
    "https://example.com/web",
    "web@sha256:abc",
    "/web",
    "web:-1",
  ])("cannot be %s", (image) => {
    const { web } = started(pod({ image }));
    expect(web.status).toBe("InvalidImageName");
    expect(explain(web)).toContain("is not a valid name for an image");
  });
});

describe("a memory limit", () => {
  it("that is too small stops the sandbox, and explain names the slip", () => {
    const { web } = started(pod(limited("128m")));
    expect(web.status).toBe("ContainerCreating");
    expect(explain(web)).toContain(
      'its memory limit of 128m is too small for a container to start ("m" is a thousandth of a byte',
    );
  });

  it("stops only its container, where another leaves the pod room", () => {
    const { sim, web } = started(pod({}, { containers: [container("app", limited("128m")), container("proxy")] }));
    expect(recordsOf(sim, "container.started")).toMatchObject([{ container: "proxy" }]);
    expect(messagesOf(web, "Failed")[0]).toContain("memory limit too low?");
  });

  it.each(["4Mi", "0"])("of %s is enough", (memory) => expect(started(pod(limited(memory))).web.ready).toBe(true));
});

describe("a sysctl", () => {
  const statusWith = (name, options) =>
    started(pod({}, { securityContext: { sysctls: [{ name, value: "1" }] } }), options).web.status;

  it("that is unsafe can be allowed by the kubelet", () => {
    expect(statusWith("net.core.somaxconn")).toBe("SysctlForbidden");
    expect(statusWith("net.core.somaxconn", { kubelet: { allowedUnsafeSysctls: ["net.core.*"] } })).toBe("Running");
  });

  it("is safe from a version on", () => {
    const on = (kubernetesVersion) => statusWith("net.ipv4.tcp_keepalive_time", { kubernetesVersion });
    expect(["1.28", "1.29"].map(on)).toEqual(["SysctlForbidden", "Running"]);
  });
});

describe("a policy that is not enforced", () => {
  const labels = { "pod-security.kubernetes.io/enforce": "restricted" };
  const policies = [
    { apiVersion: "v1", kind: "Namespace", metadata: { name: "team", labels } },
    {
      apiVersion: "networking.k8s.io/v1",
      kind: "NetworkPolicy",
      metadata: { name: "deny" },
      spec: { podSelector: {} },
    },
  ];

  it('is a note, which stops a run only under strict: "all", until it is accepted', () => {
    const [lenient, strictest] = [true, "all"].map((strict) => new Simulation({ strict }));
    for (const sim of [lenient, strictest]) sim.apply(policies);
    lenient.advance("1s");
    expect(idsOf(lenient)).toEqual(["unenforced:team/podSecurity", "unenforced:deny/networkPolicy"]);
    expect(thrownBy(() => strictest.advance("1s"))).toBeInstanceOf(AssumptionError);
    strictest.accept("unenforced:*");
    strictest.advance("1s");
  });
});

it('points a behaviour that comes too late to outage, and stops on it under strict: "all"', () => {
  const { sim } = started(pod(), { strict: "all", behavior: { listensAfter: 0 } });
  sim.behave({ probes: { readiness: { failing: [{}] } } });
  expect(() => sim.advance("1s")).toThrow(/running:behavior-2.*outage\(\)/);
});

it("gives a Node that is applied mid-run a young kubelet, whose first probes come at random", () => {
  const firstProbeDelay = (seed) => {
    const sim = new Simulation({ seed, nodes: [], trace: "full" });
    sim.advance("1h");
    sim.apply([
      { apiVersion: "v1", kind: "Node", metadata: { name: "new" } },
      pod({ livenessProbe: http({ periodSeconds: 60 }) }),
    ]);
    sim.advance("3m");
    return Math.round(timesOf(sim, "probe.started")[0] - timesOf(sim, "container.started")[0]);
  };
  expect(new Set([1, 2, 3, 4, 5].map(firstProbeDelay)).size).toBeGreaterThan(3);
});

it("lets the guess allNodesLost block only what may have seen the loss", () => {
  const { sim, web } = started(pod(), { behavior: { listensAfter: 0 } });
  sim.partition("node-1");
  sim.advance("2m");
  sim.heal("node-1");
  sim.advance("1m");
  sim.apply(pod({}, {}, "later"));
  expect(sim.pod("later")).toBecomeReadyWithin("5s");
  expect(() => expect(web).toBeReady()).toThrow("allNodesLost");
});
