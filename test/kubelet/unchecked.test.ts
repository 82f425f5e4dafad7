import { check, Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { idsOf, pod } from "../fixtures";

const object = (kind, name, fields, apiVersion = "v1") => ({ apiVersion, kind, metadata: { name }, ...fields });
const OTHERS = [
  object("ConfigMap", "settings", { data: { "app.conf": "" } }),
  object("Secret", "registry", {}),
  object("RuntimeClass", "gvisor", { handler: "runsc" }, "node.k8s.io/v1"),
];
const mounting = (source, mount = {}, spec = {}, fields = {}) =>
  pod(
    { volumeMounts: [{ name: "data", mountPath: "/data", ...mount }], ...fields },
    { volumes: [{ name: "data", ...source }], ...spec },
  );
const [scratch, settings] = [{ emptyDir: {} }, { configMap: { name: "settings" } }];
const claimed = { persistentVolumeClaim: { claimName: "data" } };
const localhost = { type: "Localhost", localhostProfile: "strict" };
const fromFile = (optional) => ({
  env: [{ name: "A", valueFrom: { fileKeyRef: { volumeName: "data", path: "env", key: "A", optional } } }],
});

function run(manifests, behavior = {}) {
  const sim = new Simulation();
  sim.behave({ listensAfter: 0, ...behavior });
  sim.apply([...OTHERS, manifests].flat());
  sim.advance("1m");
  return { sim, notes: idsOf(sim).filter((id) => id.startsWith("unchecked:")) };
}

describe("a field that can keep a real pod from starting", () => {
  it.each([
    ["volumes/data", mounting({ csi: { driver: "secrets-store.csi.k8s.io" } })],
    ["volumes/data", mounting({ gitRepo: { repository: "https://example.com/web.git" } })],
    ["volumes/data", mounting({ hostPath: { path: "/run/docker.sock", type: "Socket" } })],
    ["volumes/data", mounting({ projected: { sources: [{ clusterTrustBundle: { name: "ca", path: "ca" } }] } })],
    ["fsGroup", mounting(claimed, {}, { securityContext: { fsGroup: 0 } })],
    ["app/subPath/data", mounting(settings, { subPath: "app.cnf" })],
    ["app/subPathExpr/data", mounting(scratch, { subPathExpr: "$(POD)" })],
    ["app/mountPropagation", mounting(scratch, { mountPropagation: "HostToContainer" })],
    ["app/recursiveReadOnly", mounting(scratch, { readOnly: true, recursiveReadOnly: "Enabled" })],
    ["app/env/A", mounting(scratch, {}, {}, fromFile(false))],
    ["app/preStop", pod({ lifecycle: { preStop: { httpGet: { host: "localhost", port: 8080 } } } })],
    ["app/seccompProfile", pod({ securityContext: { seccompProfile: localhost } })],
    ["appArmorProfile", pod({}, { securityContext: { appArmorProfile: { type: "RuntimeDefault" } } })],
    ["hostUsers", pod({}, { hostUsers: false })],
    ["runtimeClassName", pod({}, { runtimeClassName: "gvisor" })],
    ["imagePullSecrets/other", pod({}, { imagePullSecrets: [{ name: "other" }] })],
    ["setHostnameAsFQDN", pod({}, { setHostnameAsFQDN: true, subdomain: "s".repeat(35) })],
  ])("makes a note, and blocks nothing: %s", (part, manifest) => {
    const { sim, notes } = run(manifest);
    expect(notes).toEqual([`unchecked:web/${part}`]);
    expect(sim.assumptions.find(({ id }) => id === notes[0])?.level).toBe("note");
    expect(sim.pod("web").ready).toBe(true);
  });

  it.each([
    ["an unused volume", pod({}, { volumes: [{ name: "data", nfs: { server: "files", path: "/" } }] })],
    ["a hostPath that is created", mounting({ hostPath: { path: "/data", type: "DirectoryOrCreate" } })],
    [
      "OnRootMismatch",
      mounting(claimed, {}, { securityContext: { fsGroup: 1, fsGroupChangePolicy: "OnRootMismatch" } }),
    ],
    ["a subPath that exists", mounting(settings, { subPath: "app.conf" })],
    ["a variable that is set", mounting(scratch, { subPathExpr: "$(A)" }, {}, { env: [{ name: "A", value: "a" }] })],
    ["an optional file", mounting(scratch, {}, {}, fromFile(true))],
    ["the default seccomp profile", pod({ securityContext: { seccompProfile: { type: "RuntimeDefault" } } })],
    ["a pull secret that was applied", pod({}, { imagePullSecrets: [{ name: "registry" }] })],
    ["an FQDN of 64 characters", pod({}, { setHostnameAsFQDN: true, subdomain: "s".repeat(34) })],
  ])("makes none for %s", (_, manifest) => {
    expect(run(manifest).notes).toEqual([]);
  });

  it("notes a needed Service that the pod's DNS cannot resolve", () => {
    const notesWith = (spec) => run(pod({}, spec), { needs: { service: "db" } }).notes;
    expect(notesWith({ hostNetwork: true })).toEqual(["unchecked:web/app/dnsPolicy"]);
    expect(notesWith({ hostNetwork: true, dnsPolicy: "ClusterFirstWithHostNet" })).toEqual([]);
  });

  it("notes a block device that is mounted as a file system", () => {
    const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
    const claim = (volumeMode) => object("PersistentVolumeClaim", "data", { spec: { ...spec, volumeMode } });
    expect(run([claim("Block"), mounting(claimed)]).notes).toEqual(["unchecked:web/app/volumeMode/data"]);
    expect(run([claim("Filesystem"), mounting(claimed)]).notes).toEqual([]);
  });

  it("is in the notes of check", () => {
    const { workloads } = check([pod({}, { hostUsers: false })]);
    expect(workloads[0]?.notes.join("\n")).toContain("unchecked:web/hostUsers");
  });
});
