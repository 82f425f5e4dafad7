import fc from "fast-check";
import { expect, it } from "vitest";
import { parseDuration } from "../../src/clock/duration";
import { SimulationError } from "../../src/errors";
import { applyPatch } from "../../src/apiserver/patch";
import { formatQuantity, parseQuantity } from "../../src/objects/quantity";
import { readManifests } from "../../src/objects/read";
import { parseSchedule } from "../../src/objects/cron/schedule";
import { matchesSelector, parseSelector } from "../../src/objects/selector";
import { parseVersion } from "../../src/versions/version";
import { admit, cronJob, frozen, job, object, pod, workload } from "./fixtures";

/** Runs `check`, which may fail only with one of the library's own errors, and must sometimes get through. */
function fuzz<T>(input: fc.Arbitrary<T>, check: (value: T) => void, numRuns = 1000) {
  let accepted = 0;
  const property = fc.property(input, (value) => {
    try {
      check(value);
      accepted++;
    } catch (error) {
      if (!(error instanceof SimulationError)) throw error;
    }
  });
  fc.assert(property, { seed: 1, numRuns });
  expect(accepted).toBeGreaterThan(0);
}

const madeOf = (...parts: string[]) =>
  fc.oneof(
    fc.string({ unit: "binary" }),
    fc.array(fc.constantFrom(...parts), { maxLength: 7 }).map((all) => all.join("")),
  );
const DIGITS = ["0", "1", "25", "1024", "9".repeat(30), "."];

it("reads any text as a quantity that prints back to the same amount, or refuses it", () => {
  fuzz(madeOf(...DIGITS, "-", "e", "m", "Ki", "Ei", "G"), (text) => {
    const quantity = parseQuantity(text);
    expect(parseQuantity(formatQuantity(quantity)).nanos).toBe(quantity.nanos);
  });
});

it("reads any text as whole milliseconds, or refuses it", () => {
  fuzz(madeOf(...DIGITS, "ms", "s", "m", "h", "d", "-"), (text) =>
    expect(parseDuration(text)).toSatisfy(Number.isSafeInteger),
  );
});

it("reads any text as a version, or refuses it", () => {
  fuzz(madeOf(...DIGITS, "1.34", "v", "-gke", "+"), (text) =>
    expect(parseVersion(text).minor).toSatisfy(Number.isInteger),
  );
});

it("reads any text as a selector, or refuses it", () => {
  fuzz(madeOf("a", "1", "__proto__", "=", "!", ",", " in ", "(", ")", ">", " "), (text) => {
    expect(matchesSelector(parseSelector(text), { a: "1" })).toBeTypeOf("boolean");
  });
});

it("reads any five fields as a schedule that moves forward, or refuses them", () => {
  const field = fc.constantFrom("*", "*", "?", "0", "2", "31", "*/2", "*/0", "1-3,2", "5-1", "mon", "L");
  const fields = fc.array(field, { minLength: 5, maxLength: 5 });
  fuzz(fields, (all) => expect(parseSchedule(all.join(" "))(0)).toBeGreaterThan(0), 200);
});

it("reads any text as manifests, or refuses it", () => {
  const parts = [
    "apiVersion: v1\nkind: Pod\n",
    "a: ",
    "- ",
    "\n",
    "&a ",
    "*a",
    "<<: ",
    "[",
    "]",
    "{",
    "}",
    "? ",
    "---\n",
    "!!set ",
    "%YAML 1.2\n",
    "|",
    '"',
  ];
  fuzz(madeOf(...parts), (text) => expect(readManifests(text)).not.toHaveLength(0));
});

function pointersIn(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, child]) => ["", ...pointersIn(child)].map((rest) => `/${key}${rest}`));
}

it("accepts or refuses an update that sets any one field to any value", () => {
  const container = {
    livenessProbe: { httpGet: { port: 80 } },
    lifecycle: { preStop: { exec: { command: ["a"] } } },
    resources: { limits: { cpu: 1 } },
  };
  const stored = [
    pod(container, { tolerations: [{ key: "a" }], volumes: [{ name: "a" }] }),
    ...["Deployment", "StatefulSet", "DaemonSet"].map((kind) => workload(kind)),
    job({ podFailurePolicy: { rules: [{ action: "Ignore", onExitCodes: { operator: "In", values: [1] } }] } }),
    cronJob(),
    object("v1", "Service", { ports: [{ port: 80 }] }),
    object("v1", "LimitRange", { limits: [{ type: "Container", max: { cpu: 1 } }] }),
  ].map((manifest) => frozen(admit(manifest)));
  const fields = stored.flatMap((previous) => pointersIn(previous).map((path) => ({ previous, path })));
  const values = fc.oneof(fc.constantFrom(null, "", 0, -1, {}, [], [{}], [null]), fc.jsonValue({ maxDepth: 2 }));
  fuzz(
    fc.tuple(fc.constantFrom(...fields), values),
    ([{ previous, path }, value]) =>
      admit(applyPatch(previous, [{ op: "replace", path, value }], "json"), "1.34", previous),
    3000,
  );
});
