import { expect, it } from "vitest";
import { checked, http, server, workload } from "./fixtures";

it.each([
  ["5m", "finding fails-while-running"],
  ["10s", "finding start-fails"],
])("takes a crash after %s, beside a patient liveness probe, for a %s", (after, found) => {
  const app = { ...server, livenessProbe: http({ initialDelaySeconds: 600 }) };
  expect(checked(workload({ app }), { exit: { after, code: 1 } }).found).toEqual([found]);
});
