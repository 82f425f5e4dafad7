import { SimulationError } from "../../errors";
import { printable } from "../../escape";
import { ManifestError } from "../../objects/manifest-error";
import { getField, isRecord } from "../../objects/plain";
import { readManifests, readYaml, type Manifest } from "../../objects/read";
import type { Omission } from "./report";

export interface InputFile {
  /** Its path, with `/` between folders. */
  readonly name: string;
  readonly text: string;
  /** It was found in a folder, so nobody has said that it is a manifest. */
  readonly found?: boolean;
}

/** An object that was given in code, with the name under which it is reported. */
export interface InputObject {
  readonly name: string;
  readonly object: object;
}

export type Input = InputFile | InputObject;

export interface Omissions {
  readonly skipped: Omission[];
  readonly errors: Omission[];
}

const KUSTOMIZATION = /(^|\/)kustomization(\.ya?ml)?$/i;
const CHART = /(^|\/)Chart\.ya?ml$/;
const BUILD_IT = "pass the output of `kustomize build` to check what it renders";

/** Any other error is a fault of ours, and is thrown on. */
export function describeError(error: unknown, file: string | undefined): Omission {
  if (!(error instanceof SimulationError)) throw error;
  const name = printable(file ?? "");
  const message = error.message.startsWith(name) ? error.message : `${name}: ${error.message}`;
  return { file, line: error instanceof ManifestError ? error.line : undefined, message };
}

function documentsOf({ text }: InputFile): unknown[] | undefined {
  try {
    return readYaml(text).map(({ data }) => data);
  } catch (error) {
    if (error instanceof SimulationError) return undefined;
    throw error;
  }
}

function resolvePath(beside: string, relative: string): string {
  const steps = beside.split("/").slice(0, -1);
  for (const step of relative.split("/")) {
    if (step === ".." && (steps.at(-1) ?? "..") !== "..") steps.pop();
    else if (step !== ".") steps.push(step);
  }
  return steps.join("/");
}

/** A patch looks like a manifest with parts missing. Only its kustomization tells it from a broken one. */
function patchesOf(kustomization: InputFile): string[] {
  const [data] = documentsOf(kustomization) ?? [];
  return ["patches", "patchesStrategicMerge", "patchesJson6902"]
    .flatMap((field) => getField(data, field))
    .map((patch) => getField(patch, "path") ?? patch)
    .flatMap((path) => (typeof path === "string" ? resolvePath(kustomization.name, path) : []));
}

/** Two of the three keys are enough, so that a manifest with one of them misspelt is still an error. */
function isMeantAsManifest(data: unknown): boolean {
  if (Array.isArray(data)) return data.some(isMeantAsManifest);
  return isRecord(data) && Object.keys(data).filter((key) => /^(apiVersion|kind|metadata)$/i.test(key)).length >= 2;
}

/** For a file that could not be read as manifests: why that is no error, if it is none. */
function whyNoManifest(file: InputFile): string | undefined {
  const documents = documentsOf(file);
  if (!documents) return /apiVersion|\0/i.test(file.text) ? undefined : "not a manifest, and not valid YAML";
  if (documents.length === 0) return "empty";
  return documents.some(isMeantAsManifest) ? undefined : "not a manifest: it has no apiVersion and kind";
}

function whyToolFile({ name }: InputFile, patches: ReadonlySet<string>): string | undefined {
  if (KUSTOMIZATION.test(name)) return `a kustomization: ${BUILD_IT}`;
  if (patches.has(name)) return `a patch of a kustomization: ${BUILD_IT}`;
  return CHART.test(name) ? "a Helm chart: pass the output of `helm template` to check what it renders" : undefined;
}

/** The objects in all the files. One bad file costs no other its check. */
export function readFiles(inputs: readonly Input[], { skipped, errors }: Omissions): Manifest[] {
  const files = inputs.filter((input) => "text" in input);
  const patches = new Set(files.filter(({ name }) => KUSTOMIZATION.test(name)).flatMap(patchesOf));
  return inputs.flatMap((file) => {
    if ("object" in file) return readManifests(file.object, file.name);
    let reason = whyToolFile(file, patches);
    try {
      if (!reason) return readManifests(file.text, file.name);
    } catch (error) {
      reason = file.found ? whyNoManifest(file) : undefined;
      if (!reason) errors.push(describeError(error, file.name));
    }
    if (reason) skipped.push({ file: file.name, message: reason });
    return [];
  });
}
