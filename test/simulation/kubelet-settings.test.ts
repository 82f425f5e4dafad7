import { AssumptionError, InputError, runScenario, Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { idsOf, thrownBy } from "../fixtures";

it.for([
  ["1.36", { memoryReservationPolicy: "TieredReservation", tlsCurvePreferences: [29] }],
  ["1.37", { defaultPodSysctls: { "net.ipv4.ip_forward": "1" } }],
])("takes the kubelet settings that are new in %s without a word", ([kubernetesVersion, kubelet]) => {
  expect(new Simulation({ kubernetesVersion, kubelet }).assumptions).toEqual([]);
});

describe("an unknown kubelet setting", () => {
  const kubelet = { podCheckpointDirectory: "/var/lib/checkpoints" };

  it("is a note, in the cluster's settings, a node's and a scenario's", () => {
    const note = { id: "unknown:kubelet/podCheckpointDirectory", level: "note" };
    expect(new Simulation({ kubelet }).assumptions).toMatchObject([note]);
    expect(new Simulation({ nodes: [{ kubelet }] }).assumptions).toMatchObject([note]);
    expect(idsOf(runScenario(JSON.stringify({ kubelet, manifests: [], until: "1s" })))).toEqual([note.id]);
  });

  it('stops a run only under strict: "all"', () => {
    expect(() => new Simulation({ kubelet, strict: true }).advance("1s")).not.toThrow();
    expect(() => new Simulation({ kubelet, strict: "all" }).advance("1s")).toThrow(AssumptionError);
  });

  it.for([
    ["shutdownGracePeroid", 'Did you mean "shutdownGracePeriod"?'],
    ["MaxPods", 'Did you mean "maxPods"?'],
    ["eviction-hard", 'Did you mean "evictionHard"?'],
    ["crashLoop", 'Did you mean "crashLoopBackOff"?'],
    ["node-status-update-frequency-seconds", "camelCase"],
    ["nodeMonitorGracePeriod", "settings of the controllerManager"],
    ["kubernetesVersion", "settings of the simulation"],
    ["taints", "settings of a node"],
    ["allocatable", "settings of a node"],
    ["maxContainerRestartPeriod", "settings of crashLoopBackOff"],
  ])("is refused if it looks like a mistake: %s", ([field, words]) => {
    const error = thrownBy(() => new Simulation({ nodes: [{ kubelet: { [field]: 1 } }] }));
    expect(error).toBeInstanceOf(InputError);
    expect(error).toMatchObject({ path: `options.nodes[0].kubelet.${field}`, message: expect.stringContaining(words) });
  });
});
