// On a laptop a signal with no handler ends a process. PID 1 does not get such a signal, not even from itself.
import { readFileSync } from "node:fs";
import { constants } from "node:os";
import { basename } from "node:path";
import { launchOf } from "../process/shell/launchers";
import type { Settings } from "./options";
import { closesPortAt, failsReadinessAt, failsRequestsAt } from "./stop-times";
import type { Stop } from "./watch-stop";

/** A process that outlives the signal by this long has done something about it. */
const AT_ONCE = 250;
/** For the signal that it sends itself, which as PID 1 it never gets. */
const PACKAGE_MANAGER_WAITS = 500;
const GO_BUILD_INFO = Buffer.from("\xff Go buildinf:", "latin1");
const SETTLES_IT = "use --as-pid-1 to find out";

/** How the stop would have ended in a container. */
export type Ending =
  | { readonly kind: "exits"; readonly after: number; readonly code?: number; readonly doubt?: string }
  | { readonly kind: "unhandled"; readonly why: string }
  | { readonly kind: "stays" };

function isGoProgram(executable: string | undefined): boolean {
  try {
    return executable !== undefined && readFileSync(executable).includes(GO_BUILD_INFO);
  } catch {
    return false;
  }
}

function showsHandler(stop: Stop, after: number): boolean {
  return after > AT_ONCE || [closesPortAt, failsRequestsAt, failsReadinessAt].some((at) => at(stop) !== undefined);
}

/** A handler that only waits for open connections shows itself in no other way. */
function wentOnServing({ keptAlive }: Stop): boolean {
  return keptAlive.some(({ sentAt, status }) => status !== undefined && sentAt > AT_ONCE);
}

/** For a program that died of the stop signal. */
function endingBySignal(stop: Stop, after: number, { command, stopSignal }: Settings, all: readonly Stop[]): Ending {
  const died = `${stopSignal} killed it in this measurement`;
  if (stop.catchesSignal === false)
    return { kind: "unhandled", why: `${died}, as it has no handler. PID 1 of a container ignores such a signal` };
  if (launchOf(command, new Map())?.kind === "packageScript") {
    const doubt =
      `${died}, and its script too. As PID 1 it exits 1 half a second later, and the app is killed with it. ` +
      "Where sh is bash or BusyBox the app gets the signal: then measure the app's own command";
    return { kind: "exits", after: after + PACKAGE_MANAGER_WAITS, code: 1, doubt };
  }
  if (isGoProgram(stop.executable))
    return { kind: "exits", after, code: 2, doubt: `${died}. As PID 1, Go's runtime exits 2 instead` };

  // Node catches SIGTERM and SIGINT even with no handler, only to raise them again.
  const mayLackHandler = stop.executable === undefined || /^node/.test(basename(stop.executable));
  if (mayLackHandler && !showsHandler(stop, after) && !all.some(wentOnServing))
    return {
      kind: "unhandled",
      why: `${died} at once, with no sign of a handler. PID 1 of a container ignores such a signal; ${SETTLES_IT}`,
    };
  return {
    kind: "exits",
    after,
    doubt: `It ends by sending itself ${stopSignal}, which PID 1 ignores. It is assumed to exit 0 then, as it has nothing left to do; ${SETTLES_IT}`,
  };
}

/** @param all Every stop of the program, since another may show a handler that this one does not. */
export function endingOf(stop: Stop, settings: Settings, all: readonly Stop[]): Ending {
  if (!stop.exit) return { kind: "stays" };
  const { at: after, code, signal } = stop.exit;
  if (signal === settings.stopSignal) return endingBySignal(stop, after, settings, all);
  return { kind: "exits", after, code: signal ? 128 + constants.signals[signal] : (code ?? 0) };
}
