import { containerd, crio, InputError } from "kubelet-sim";
import { expect, it } from "vitest";

const request = (process, fields = {}) => ({
  kubernetesVersion: "1.34",
  command: ["check"],
  timeout: 5000,
  container: "running",
  process: { exitCode: 0, children: [], ...process },
  ...fields,
});
const child = (until) => [{ from: 0, until }];
const summary = ({ after, exitCode, error }) => `${after / 1000}s ${error?.code ?? exitCode}`;
const draining = (version) => containerd({ version, drainExecSyncIoTimeout: "3s" });

it.for([
  ["overruns alone", { takes: 60_000 }, "5s DeadlineExceeded", "5s DeadlineExceeded", "5s -1"],
  [
    "overruns in a child",
    { takes: 60_000, children: child(60_000) },
    "60s DeadlineExceeded",
    "18s DeadlineExceeded",
    "5s -1",
  ],
  ["exits and leaves a child", { takes: 1000, children: child(25_000) }, "25s 0", "14s Unknown", "1s 0"],
  ["exits and leaves a brief child", { takes: 1000, children: child(3000) }, "3s 0", "3s 0", "1s 0"],
])("an exec that %s ends as each runtime has it", ([, process, ...expected]) => {
  const answers = [containerd(), draining("2.1"), crio()].map((runtime) => summary(runtime.execSync(request(process))));
  expect(answers).toEqual(expected);
});

it("has containerd's shim wait 2 s before 2.1.5, and 10 s from then", () => {
  const held = request({ takes: 0, children: child(Infinity) });
  expect(["2.1.4", "2.1.5", "1.7.28", "1.7.29"].map((version) => draining(version).execSync(held).after)).toEqual([
    5000, 13_000, 5000, 13_000,
  ]);
});

it.for([
  ["1.26", "0s 0"],
  ["1.30", "0s Unknown"],
  ["1.35", "0s 0"],
])("has CRI-O follow Kubernetes %s in whether it runs an exec while stopping", ([kubernetesVersion, answer]) => {
  expect(summary(crio().execSync(request({ takes: 0 }, { kubernetesVersion, container: "stopping" })))).toBe(answer);
});

it("refuses a setting that the runtime's version lacks, and one that is misspelt", () => {
  expect(() => draining("1.6.20")).toThrow(/containerd 1.6.20 lacks this setting/);
  expect(() => crio({ verison: "1.30" })).toThrow(
    new InputError("crio.verison", 'unknown field. Did you mean "version"?'),
  );
});
