import { enclose } from "./enclosure";
import { playable, settingsOf, type Settings } from "./scenario";
import { checkMachine, searchPath } from "./tools";

export const DEFAULT_VERSION = "1.34.3";

/** The node has these. Each waits until SIGTERM and then exits with 0, and has BusyBox's `sh` for other commands. */
export const APP_IMAGES = ["localhost/app:1", "localhost/app:2"];

/** How to reach the cluster. Its server signs its own certificate. */
export interface Access {
  url: string;
  token: string;
  /** A file's path. */
  kubeconfig: string;
}

/**
 * A module's default export. What it returns must survive JSON. It must not block, as `execSync` does, for the
 * kubelet's link to the API server runs in its process.
 */
export type Script<Result = unknown> = (access: Access) => Promise<Result>;

export interface ScriptTask {
  settings: Settings;
  /** Its URL. */
  module: string;
}

/** Runs a module's script inside the namespaces of a new cluster, which ends when the script does. */
export async function runScript<Result>(
  module: URL,
  kubernetesVersion: string = DEFAULT_VERSION,
): Promise<{ result: Result; ranOn: string }> {
  const settings = settingsOf(playable.parse({ kubernetesVersion, until: "0s" }));
  const path = searchPath(settings);
  const ranOn = checkMachine(settings, path);
  console.error(`starting ${ranOn}`);

  const task: ScriptTask = { settings, module: module.href };
  let result: Result | undefined;
  await enclose<{ result: Result }>("inside/script.ts", task, { path }, (line) => (result = line.result));
  return { result: result as Result, ranOn };
}
