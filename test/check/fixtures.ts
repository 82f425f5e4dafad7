import { check } from "../../src/index";

export { budget, workload } from "../cli/command";

export const sh = (text) => ({ command: ["sh", "-c", text] });
export const http = (fields) => ({ httpGet: { port: 8080 }, ...fields });
export const server = { ports: [{ name: "http", containerPort: 8080 }], readinessProbe: http() };

export const object = (kind, name, fields = {}, metadata = {}) => ({
  apiVersion: "v1",
  kind,
  metadata: { name, ...metadata },
  ...fields,
});

export const service = (spec = {}, name = "web") =>
  object("Service", name, { spec: { selector: { app: "web" }, ports: [{ port: 80, targetPort: 8080 }], ...spec } });

/** @param behavior One that fits every container. */
export function checked(manifests, behavior, options) {
  const report = check(manifests, { behaviors: behavior && [behavior].flat(), ...options });
  const figures = report.workloads[0]?.figures ?? [];
  return {
    ...report,
    found: report.findings.map(({ level, id }) => `${level} ${id}`),
    noted: report.notes.map(({ id }) => id),
    evidence: report.findings[0]?.evidence,
    figures: Object.fromEntries(figures.map(({ name, pods, milliseconds }) => [name, pods ?? milliseconds])),
  };
}
