import * as z from "zod";
import { InputError } from "../../errors";
import { isRecord } from "../../objects/plain";
import { lazily, parseSettings } from "../../objects/settings";
import type { CheckSettings } from "../check/report";

// Names are read as text, and unknown fields are passed over, so that a later release's report will do too.

const reportSchema = lazily(() => {
  const text = z.string().optional();
  const findings = z.array(
    z.object({
      id: z.string(),
      level: z.enum(["finding", "warning", "note"]),
      workload: text,
      namespace: text,
      container: text,
      evidence: z.string(),
    }),
  );
  const figure = z.object({
    name: z.string(),
    container: text,
    milliseconds: z.number().nullable(),
    pods: z.number().optional(),
    guesses: z.array(z.string()),
  });
  return z.object({
    formatVersion: z.literal(1, "must be 1. A later format needs a later release of kubelet-sim"),
    settings: z.object({ kubernetesVersion: z.string(), runtime: z.string(), nodes: z.number().optional() }),
    workloads: z.array(z.object({ workload: z.string(), namespace: z.string(), file: text, figures: z.array(figure) })),
    findings,
    notes: findings.optional(),
    baseline: z.object({ known: findings }).optional(),
    errors: z.array(z.unknown()).optional(),
  });
});

export interface EarlierFinding {
  readonly id: string;
  readonly level: "finding" | "warning" | "note";
  readonly workload?: string;
  readonly namespace?: string;
  readonly container?: string;
  readonly evidence: string;
}

export interface EarlierFigure {
  readonly name: string;
  readonly container?: string;
  readonly milliseconds: number | null;
  readonly pods?: number;
  readonly guesses: readonly string[];
}

export interface EarlierWorkload {
  readonly workload: string;
  readonly namespace: string;
  readonly file?: string;
  readonly figures: readonly EarlierFigure[];
  /** Its figures are those of one run, as release 0.1 gave them, and not the worst of several. */
  readonly isOneRun: boolean;
}

/** An earlier report, as far as a comparison needs it. */
export interface Baseline {
  readonly file?: string;
  readonly settings: CheckSettings;
  readonly workloads: readonly EarlierWorkload[];
  /** Of every level, with those that its own baseline hid. */
  readonly findings: readonly EarlierFinding[];
  readonly hadErrors: boolean;
}

const NO_REPORT = "this is not a report of `kubelet-sim check --output json`";

function parseJson(text: string, name: string): unknown {
  if (text.trim() === "") throw new InputError(name, `${NO_REPORT}: it is empty`);
  try {
    return JSON.parse(text.replace(/^\ufeff/, ""));
  } catch {
    throw new InputError(name, `${NO_REPORT}: it is not JSON`);
  }
}

function parseReport(data: unknown, name: string): z.output<ReturnType<typeof reportSchema>> {
  if (!isRecord(data) || !("workloads" in data)) throw new InputError(name, `${NO_REPORT}: it has no \`workloads\``);
  try {
    return parseSettings(reportSchema(), data, "");
  } catch (error) {
    throw error instanceof InputError ? new InputError(name, `${NO_REPORT}: ${error.message}`) : error;
  }
}

/** @param input A report, or its JSON. */
export function readBaseline(input: unknown, file?: string): Baseline {
  const name = file ?? "options.baseline";
  const report = parseReport(typeof input === "string" ? parseJson(input, name) : input, name);
  const { settings, workloads, findings, notes, baseline, errors = [] } = report;
  return {
    file,
    settings,
    workloads: workloads.map((workload) => ({ ...workload, isOneRun: notes === undefined })),
    findings: [...findings, ...(notes ?? []), ...(baseline?.known ?? [])],
    hadErrors: errors.length > 0,
  };
}
