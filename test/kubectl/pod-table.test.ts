import { expect, it } from "vitest";
import { podRow, podTable } from "../../src/kubectl/pod-table";
import type { Pod } from "../../src/objects/types";
import { admit, on, pod } from "../objects/fixtures";

const EPOCH = "1970-01-01T00:00:00Z";
const running = { ready: true, started: true, state: { running: { startedAt: EPOCH } } };
const waiting = (reason: string) => ({ state: { waiting: { reason } } });
const exited = (exitCode: number, reason?: string) => ({ state: { terminated: { exitCode, reason } } });

interface Shape {
  init?: object[];
  sidecars?: boolean;
  status?: object;
  metadata?: object;
}

function podWith(containers: object[], { init = [], sidecars, status, metadata }: Shape = {}): Pod {
  const name = (prefix: string, list: object[]) =>
    list.map((each, i) => ({ name: `${prefix}${i}`, image: "a", ...each }));
  const spec = {
    containers: name(
      "c",
      containers.map(() => ({})),
    ),
    initContainers: name(
      "i",
      init.map(() => (sidecars ? { restartPolicy: "Always" } : {})),
    ),
  };
  return admit({
    ...pod({}, spec),
    metadata: { name: "web", namespace: "default", creationTimestamp: EPOCH, ...metadata },
    status: {
      phase: "Running",
      containerStatuses: name("c", containers),
      initContainerStatuses: name("i", init),
      ...status,
    },
  });
}

const columns = (subject: Pod, version = "1.34") => {
  const { ready, status, restarts } = podRow(subject, 45_000, on(version));
  return `${ready} ${status} ${restarts}`;
};
const crashLooping = {
  ...waiting("CrashLoopBackOff"),
  restartCount: 3,
  lastState: { terminated: { exitCode: 1, finishedAt: EPOCH } },
};
const deleted = { deletionTimestamp: EPOCH };
const gated = { conditions: [{ type: "PodScheduled", status: "False", reason: "SchedulingGated" }] };

it.each([
  ["1/1 Running 0", podWith([running])],
  ["1/1 Terminating 0", podWith([running], { metadata: deleted })],
  ["1/1 Unknown 0", podWith([running], { metadata: deleted, status: { reason: "NodeLost" } })],
  ["0/1 SchedulingGated 0", podWith([{}], { status: gated })],
  ["0/2 CrashLoopBackOff 3 (45s ago)", podWith([crashLooping, exited(1, "Error")])],
  ["0/1 ExitCode:2 0", podWith([exited(2)])],
  ["1/2 NotReady 0", podWith([exited(0, "Completed"), running])],
  ["0/1 Init:1/2 0", podWith([waiting("PodInitializing")], { init: [exited(0), running] })],
  ["0/1 Init:CrashLoopBackOff 3 (45s ago)", podWith([waiting("PodInitializing")], { init: [crashLooping] })],
  ["1/1 Running 0", podWith([running], { init: [{ ...exited(0), restartCount: 2 }] })],
  ["2/2 Running 2", podWith([running], { init: [{ ...running, restartCount: 2 }], sidecars: true })],
])("shows %s (%#)", (expected, subject) => {
  expect(columns(subject)).toBe(expected);
});

it("follows the version", () => {
  const ended = podWith([exited(0, "Completed"), exited(1, "Error")], {
    metadata: deleted,
    status: { phase: "Failed" },
  });
  expect(["1.30", "1.34", "1.35"].map((version) => columns(ended, version))).toEqual([
    "0/2 Terminating 0",
    "0/2 Completed 0",
    "0/2 Error 0",
  ]);
  expect(columns(podWith([crashLooping]), "1.21")).toBe("0/1 CrashLoopBackOff 3");
});

it("shows ages ever more coarsely", () => {
  const seconds = [119, 120, 125, 659, 11_100, 72_000, 180_000, 864_000, 63_158_400];
  const ages = seconds.map((age) => podRow(podWith([running]), age * 1000, on("1.34")).age);
  expect(ages).toEqual(["119s", "2m", "2m5s", "10m", "3h5m", "20h", "2d2h", "10d", "2y1d"]);
});

it("lines the columns up, sorted by name", () => {
  const pods = [podWith([running]), podWith([crashLooping], { metadata: { name: "api" } })];
  expect(podTable(pods, 45_000, on("1.34")).split("\n")).toEqual([
    "NAME   READY   STATUS             RESTARTS      AGE",
    "api    0/1     CrashLoopBackOff   3 (45s ago)   45s",
    "web    1/1     Running            0             45s",
  ]);
  expect(podTable(pods, 0, on("1.34"), { allNamespaces: true })).toMatch(/^NAMESPACE {3}NAME.*\ndefault {5}api/);
});
