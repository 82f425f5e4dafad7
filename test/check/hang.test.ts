import { expect, it } from "vitest";
import { checked, sh, workload } from "./fixtures";

const readinessProbe = { exec: sh("list-topics --zookeeper zookeeper:2181 | grep -q events") };

it.each([
  ["an app", "exec server", true],
  ["a command that only follows a file", "touch /tmp/log; tail -f /tmp/log", false],
  ["a command that only sleeps", "sleep infinity", false],
])("whether an opaque probe may wait for %s that hangs", (_, script, waits) => {
  const { found } = checked(workload({ app: { ...sh(script), readinessProbe } }));
  expect(found.includes("warning probe-timeout-not-held")).toBe(waits);
});
