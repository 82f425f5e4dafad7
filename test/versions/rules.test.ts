import { InputError, Simulation } from "kubelet-sim";
import { expect, it } from "vitest";
import { NEWEST_MINOR, OLDEST_MINOR, RULE_NAMES, RULES, rulesFor } from "../../src/versions/rules";
import { idsOf } from "../fixtures";

const MINORS = Array.from({ length: NEWEST_MINOR - OLDEST_MINOR + 1 }, (_, index) => `1.${OLDEST_MINOR + index}`);
const on = (rule, versions, featureGates) =>
  versions.filter((kubernetesVersion) => rulesFor({ kubernetesVersion, featureGates })[rule]);

it("reads versions as clusters print them, and a minor alone as its newest patch", () => {
  const versions = ["v1.18.5-gke.1000", "v1.18.6-aliyun.1", "1.18", "v1.17.17+k3s1"];
  expect(on("readyWaitsForStartup", versions)).toEqual(["v1.18.6-aliyun.1", "1.18"]);
});

it("knows backports, and regressions that were fixed in several minors", () => {
  expect(on("startupRerunsAfterRestart", ["1.19.10", "1.19.11", "1.20.6", "1.21.0", "1.21.1"])).toEqual([
    "1.19.11",
    "1.21.1",
  ]);
  const versions = ["1.21", "1.22.10", "1.22.11", "1.23.7", "1.23.8", "1.24.1", "1.24.2"];
  expect(on("terminationStopsReadiness", versions)).toEqual(["1.22.10", "1.23.7", "1.24.1"]);
});

it("has every what-if rule off in every release, and every other differ somewhere or have a gate", () => {
  const versions = MINORS.flatMap((minor) => [`${minor}.0`, minor]);
  for (const name of RULE_NAMES) {
    const count = on(name, versions).length;
    if (RULES[name].evidence === "what-if") expect(count, name).toBe(0);
    else if (!RULES[name].gate) expect(count > 0 && count < versions.length, name).toBe(true);
  }
});

it("lets a gate switch its rule, but not before it exists or once it is locked", () => {
  const off = { ExecProbeTimeout: false };
  expect(on("execProbeTimeout", ["1.20", "1.34"], off)).toEqual([]);
  expect(() => on("execProbeTimeout", ["1.35"], off)).toThrow("locked to true from 1.35");
  expect(() => on("sidecarContainers", ["1.27"], { SidecarContainers: true })).toThrow("exists only from 1.28");
});

it("lets one gate switch several rules", () => {
  const featureGates = { MutableSchedulingDirectivesForSuspendedJobs: true };
  const rules = rulesFor({ kubernetesVersion: "1.35", featureGates });
  expect(rules).toMatchObject({ suspendedJobMoves: true, suspendingClearsStartTime: true });
});

it("says that it ignores a gate or a kubelet setting that it does not model", () => {
  const sim = new Simulation({
    kubelet: { featureGates: { EventedPLEG: true }, evictionHard: {}, podsPerCore: 10, cgroupDriver: "systemd" },
  });
  expect(idsOf(sim)).toEqual(["ignored:kubelet/podsPerCore", "ignored:kubelet/featureGates.EventedPLEG"]);
});

it.for(["1.16", "1.83", "2.0"])("refuses %s, naming the range", (kubernetesVersion) => {
  const error = new InputError("kubernetesVersion", `${kubernetesVersion} is outside the range 1.17 to 1.37`);
  expect(() => new Simulation({ kubernetesVersion })).toThrow(error);
});

it.for(["1.38", "v1.39.2-gke.1"])("says how to go on from %s, which is newer than it knows", (kubernetesVersion) => {
  expect(() => new Simulation({ kubernetesVersion })).toThrow(
    /outside the range 1.17 to 1.37. To go on with the newest rules .*, give "1.37" as the version/,
  );
});
