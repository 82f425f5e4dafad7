import * as z from "zod";
import { parseDuration } from "../clock/duration";
import { ApiError, InputError, UsageError } from "../errors";
import type { Change } from "../kubectl/apply";
import type { OwningManifest } from "../kubectl/owned";
import { groupKindOf } from "../objects/kinds";
import { ManifestError } from "../objects/manifest-error";
import { getOrCreate } from "../objects/plain";
import { locate, readManifests, type Source } from "../objects/read";
import { lazily, parseSettings } from "../objects/settings";
import { formatLocation } from "../objects/source";
import type { InNamespace, LoadBalancerOptions, TrafficOptions } from "./arguments";
import type { SimulationOptions } from "./options";
import { optionFields } from "./options-schema";
import { located, readScenario, verbOf, type Scenario, type ScenarioStep } from "./scenario-schema";
import { Simulation, worldOf } from "./simulation";

/** Options that override the scenario's own settings. */
export interface ScenarioOptions extends SimulationOptions {
  /** For error messages. */
  readonly filename?: string;
}

const optionsSchema = lazily(() => z.strictObject({ ...optionFields("code"), filename: z.string().optional() }));

/** These ask nothing of the API, so a target that is missing is a mistake, and no refusal. */
const NO_REQUESTS = new Set(["hang", "crash", "traffic"]);

/** Has the error of a step that cannot apply name the step, and its file and line. */
function atStep(path: string, source: Source | undefined, take: () => void): void {
  try {
    take();
  } catch (error) {
    if (error instanceof InputError) {
      const field = error.path.startsWith("options.") ? error.path.slice("options".length) : "";
      located(source, () => {
        throw new InputError(path + field, error.problem);
      });
    }
    // A manifest's error has its place already.
    if (error instanceof UsageError || (error instanceof ApiError && !(error instanceof ManifestError)))
      error.message = [formatLocation(locate(source, path)), path, error.message].filter(Boolean).join(": ");
    throw error;
  }
}

/** A refusal by the API is part of the story. A manifest that cannot even be read is a mistake in the scenario. */
function tracingRefusal(simulation: Simulation, request: () => unknown): void {
  try {
    request();
  } catch (error) {
    if (!(error instanceof ApiError) || (error instanceof ManifestError && error.code === 400)) throw error;
    const message = error instanceof ManifestError ? error.serverMessage : error.message;
    worldOf(simulation).cluster.trace.recordAside("request.refused", () => ({
      type: "request.refused",
      code: error.code,
      message,
    }));
  }
}

/** One by one, so that a refusal costs no later manifest. `path` is the list's place in the scenario. */
function applyEach(
  simulation: Simulation,
  objects: readonly object[],
  path: string,
  source: Source | undefined,
  namespace?: string,
): void {
  const world = worldOf(simulation);
  const read = objects.flatMap((object, index) =>
    readManifests(object).map((manifest) => {
      const within = `${path}[${index}]${manifest.source.within ?? ""}`;
      return { ...manifest, source: { ...source, within }, index };
    }),
  );
  // The items of a List stay together.
  const groups = new Map<number, OwningManifest[]>();
  for (const manifest of world.applier.leaveToControllers(read, namespace))
    getOrCreate(groups, manifest.index, () => []).push(manifest);
  for (const manifests of groups.values()) {
    const plan = (): Change[] => world.applier.plan(manifests, namespace);
    // What the scenario begins with must be valid, or nothing that follows means anything.
    const planned = path === "manifests" ? plan() : undefined;
    tracingRefusal(simulation, () => world.apply(planned ?? plan()));
  }
}

function takeStep(simulation: Simulation, step: ScenarioStep, path: string, source: Source | undefined): void {
  const verb = verbOf(step);
  if (verb === "apply") return applyEach(simulation, step.apply ?? [], `${path}.apply`, source, step.namespace);
  if (verb === "behave") return simulation.behave(...(step.behave ?? []));
  if (verb === "outage") return simulation.outage(step.outage ?? "", step.duration ?? "");

  const { labels, with: patch = {}, ...rest } = step;
  const options = Object.fromEntries(Object.entries(rest).filter(([key]) => key !== "at" && key !== verb));
  const target = step[verb] ?? "";
  const act = (reference: string, scope?: InNamespace): unknown => {
    if (verb === "patch") return simulation.patch(reference, patch, { ...options, ...scope });
    if (verb === "resize") return simulation.resize(reference, patch, { ...options, ...scope });
    if (verb === "traffic") return simulation.traffic(reference, options as Partial<TrafficOptions> as TrafficOptions);
    if (verb === "loadBalancer")
      return simulation.loadBalancer(reference, options as Partial<LoadBalancerOptions> as LoadBalancerOptions);
    const method: (target: string, options: object) => unknown = simulation[verb];
    return method.call(simulation, reference, { ...options, ...scope });
  };
  const take = (reference: string, scope?: InNamespace): void => {
    if (NO_REQUESTS.has(verb)) act(reference, scope);
    else tracingRefusal(simulation, () => act(reference, scope));
  };
  if (labels === undefined) return take(target);

  const namespace = step.namespace ?? simulation.settings.namespace;
  const objects = simulation.list(target, { labels, namespace });
  if (objects.length === 0)
    throw new UsageError(`No ${target} has the labels ${JSON.stringify(labels)} at ${step.at}.`);
  for (const object of objects) take(`${groupKindOf(object)}/${object.metadata.name}`, { namespace });
}

/** A scenario at its first instant: its manifests are applied, and its steps are yet to be taken. */
export interface PreparedScenario {
  readonly simulation: Simulation;
  /** In order of time. */
  readonly steps: readonly { readonly at: number; readonly take: () => void }[];
  readonly until: number;
}

/** @param defaults For the settings that the scenario leaves out. */
export function prepareScenario(
  input: string | Scenario | object,
  scenarioOptions: ScenarioOptions,
  defaults: SimulationOptions,
): PreparedScenario {
  parseSettings(optionsSchema(), scenarioOptions, "options");
  const { filename, ...overrides } = scenarioOptions;
  const { scenario, source } = readScenario(input, filename);
  const { manifests, behaviors, accept, steps, until, ...rest } = scenario;
  const settings = Object.entries({ ...defaults, ...rest }).filter(
    ([key]) => key !== "formatVersion" && key !== "$schema",
  );
  const options: SimulationOptions = Object.fromEntries([
    ...settings,
    ...Object.entries(overrides).filter(([, value]) => value !== undefined),
  ]);
  const simulation = located(source, () => new Simulation({ ...options, trace: options.trace || "off" }));

  simulation.accept(...(accept ?? []));
  simulation.behave(...(behaviors ?? []));
  applyEach(simulation, manifests ?? [], "manifests", source);

  const timed = (steps ?? []).map((step, index) => {
    const path = `steps[${index}]`;
    const take = (): void => atStep(path, source, () => takeStep(simulation, step, path, source));
    return { at: parseDuration(step.at), take };
  });
  return { simulation, steps: timed.sort((a, b) => a.at - b.at), until: parseDuration(until) };
}

/** Plays a scenario, given as YAML or JSON text or as an object, with a full trace. */
export function runScenario(input: string | Scenario | object, scenarioOptions: ScenarioOptions = {}): Simulation {
  const { simulation, steps, until } = prepareScenario(input, scenarioOptions, { trace: "full" });
  for (const { at, take } of steps) {
    simulation.advance(at - simulation.now);
    take();
  }
  simulation.advance(until - simulation.now);
  return simulation;
}
