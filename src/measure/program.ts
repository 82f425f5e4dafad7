import { setTimeout as sleep } from "node:timers/promises";
import { formatDuration } from "../clock/duration";
import { counted } from "../render/words";
import { endingOf } from "./as-pid-1";
import { describeBoot, describeMemory } from "./describe-boot";
import { describeStop } from "./describe-stop";
import { MeasureError } from "./error";
import { together, type Description } from "./facts";
import { findListener } from "./loopback";
import type { Settings } from "./options";
import { RunningProgram } from "./running-program";
import { watchBoot, type Boot } from "./watch-boot";
import { watchStop, type Connections, type Stop } from "./watch-stop";

/** How long the port may stay open once every known process has been killed. */
const RELEASED_WITHIN = 3000;
const LOOK_EVERY = 20;

interface Seen {
  readonly boots: Boot[];
  readonly stops: Stop[];
  readonly memory: number[];
}

async function awaitRelease(port: number): Promise<void> {
  const deadline = performance.now() + RELEASED_WITHIN;
  while (await findListener(port)) {
    if (performance.now() > deadline)
      throw new MeasureError(
        `Port ${port} is still open, though the program has ended. If it started a daemon or a container, stop that, ` +
          "and measure the server itself, in the foreground.",
      );
    await sleep(LOOK_EVERY);
  }
}

/** Starts the program once and, given `connections`, stops it under that load. */
async function runOnce(settings: Settings, seen: Seen, title: string, connections?: Connections): Promise<void> {
  const { port, stopSignal, timeout, gracePeriod, onProgress, signal } = settings;
  if (signal?.aborted) throw new MeasureError("The measurement was aborted.");
  if (await findListener(port))
    throw new MeasureError(`Port ${port} is in use already. Stop what listens there, or have the program use another.`);

  onProgress?.(`${title}: waiting up to ${formatDuration(timeout)} for port ${port}`);
  const program = new RunningProgram(settings);
  try {
    const boot = await watchBoot(program, settings);
    seen.boots.push(boot);
    if (connections) {
      const load = connections === "new" ? "new" : "kept-alive";
      onProgress?.(`${title}: ${stopSignal} under ${load} connections, waiting up to ${formatDuration(gracePeriod)}`);
      seen.stops.push(await watchStop(program, boot, settings, connections));
    }
    seen.memory.push(program.peakMemory);
  } finally {
    await program.end();
  }
  await awaitRelease(port);
}

/** A stop that took the whole grace period is the worst there can be, and is not waited for again. */
function isWorthTrying(connections: Connections, { stops }: Seen, { path, stopSignal }: Settings): boolean {
  if (stops.some((stop) => !stop.exit && (stop.connections === connections || stop.connections === "new")))
    return false;
  const hasNoHandler = stops.some(({ catchesSignal, exit }) => catchesSignal === false && exit?.signal === stopSignal);
  return connections === "new" || (path !== false && !hasNoHandler);
}

export async function describeProgram(settings: Settings): Promise<Description> {
  if (process.platform === "win32")
    throw new MeasureError("Windows has no stop signals, so a program cannot be measured there. Use WSL.");
  const seen: Seen = { boots: [], stops: [], memory: [] };
  for (let run = 1; run <= settings.runs; run++) {
    const title = `Run ${run} of ${settings.runs}`;
    await runOnce(settings, seen, title, isWorthTrying("new", seen, settings) ? "new" : undefined);
    if (isWorthTrying("keptAlive", seen, settings)) await runOnce(settings, seen, title, "keptAlive");
  }
  const stops = seen.stops.map((stop) => ({ ...stop, ending: endingOf(stop, settings, seen.stops) }));
  const how = `${settings.asPid1 ? " as PID 1" : ""}, the worst of ${counted(settings.runs, "run")}`;
  return {
    title: `Measured from ${JSON.stringify(settings.command)}${how}.`,
    match: settings.match,
    ...together(describeBoot(seen.boots, settings), describeStop(stops, settings), describeMemory(seen.memory)),
  };
}
