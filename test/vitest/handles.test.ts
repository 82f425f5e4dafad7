import { inspect, stripVTControlCharacters } from "node:util";
import { processError } from "@vitest/utils/error";
import { describe, expect, it } from "vitest";
import { withDeployment } from "../analysis/fixtures";
import { thrownBy } from "../fixtures";

function handles() {
  const { sim, web } = withDeployment();
  sim.advance("1m");
  return { sim, workload: web, pod: web.pods[0], traffic: sim.traffic(web, { rate: 1 }) };
}

/** What vitest would print. */
function report(assert) {
  const { name, message, diff } = processError(thrownBy(assert));
  return stripVTControlCharacters(`${name}: ${message}\n${diff}`);
}

describe.each([
  ["pod", "ready", true],
  ["workload", "available", 1],
  ["traffic", "failed", 0],
])("a %s's handle", (kind, field, value) => {
  it.each(["toMatchObject", "toEqual", "toStrictEqual"])("shows its state when %s fails", (matcher) => {
    const handle = handles()[kind];
    const text = report(() => expect(handle)[matcher]({ [field]: "other" }));
    expect(text).toMatch(/^AssertionError: /);
    expect(text).toContain(`+   "${field}": ${value},`);
    expect(text.split("\n").length).toBeLessThan(30);
  });

  it("prints its state", () => {
    const handle = handles()[kind];
    expect(inspect(handle)).toContain(`${field}: ${value}`);
    expect(JSON.parse(JSON.stringify(handle))).toMatchObject({ ref: handle.ref, [field]: value });
  });
});

it("a failed comparison shows a field that is not printed, and handles in a list", () => {
  const { pod, workload } = handles();
  expect(report(() => expect(pod).toMatchObject({ containers: [{ restartCount: 1 }] }))).toContain('"restartCount": 0');
  expect(report(() => expect(workload.pods).toEqual([]))).toContain('"status": "Running"');
  expect(report(() => expect(workload).toMatchObject({ pods: [{ ready: false }] }))).toContain('"ready": true');
});
