import { expect, it } from "vitest";
import { pod, started } from "../fixtures";

const restartIf = (operator, values) => ({ action: "Restart", exitCodes: { operator, values } });

/** Whether a container whose first run exits with that code gets a second. */
function restartsAfter(code, restartPolicyRules, restartPolicy = "Never") {
  const manifest = pod({ restartPolicy, restartPolicyRules }, { restartPolicy: "Never" });
  const behavior = { runs: [{ exit: { after: "1s", code } }] };
  return started(manifest, { behavior, kubernetesVersion: "1.35" }).web.restarts === 1;
}

const CODES = [0, 1, 42, 43];

it.for([
  ["In", [42, 43], [42, 43]],
  ["In", [0], [0]],
  ["NotIn", [42, 43], [0, 1]],
  ["NotIn", [0], [1, 42, 43]],
])("a restart rule with %s %j restarts after the codes %j", ([operator, values, expected]) => {
  expect(CODES.filter((code) => restartsAfter(code, [restartIf(operator, values)]))).toEqual(expected);
});

it("restarts a container if any one of its rules matches", () => {
  const rules = [restartIf("In", [1]), restartIf("NotIn", [0, 1, 42])];
  expect(CODES.filter((code) => restartsAfter(code, rules))).toEqual([1, 43]);
});

it("falls back on the container's own policy, not the pod's, when no rule matches", () => {
  const rules = [restartIf("In", [42])];
  expect(CODES.filter((code) => restartsAfter(code, rules, "OnFailure"))).toEqual([1, 42, 43]);
  expect(CODES.filter((code) => restartsAfter(code, rules, "Always"))).toEqual(CODES);
});
