import type { KubernetesObject } from "@kubernetes/client-node";

interface OfProcess {
  pod: string;
  container: string;
}

/** What both the lab and the simulator can see happen. */
export type Observation =
  | { type: "object.added" | "object.modified" | "object.deleted"; object: KubernetesObject }
  | ({ type: "container.started" | "container.exited" } & OfProcess)
  | ({ type: "container.signaled"; signal: string } & OfProcess)
  | ({ type: "probe.started"; probe: string; reached?: boolean } & OfProcess)
  | ({ type: "hook.started"; hook: string } & OfProcess)
  | { type: "node.poweredOff"; node: string }
  | { type: "kubectl.pods"; text: string }
  | { type: "request.refused"; code: number; message: string };

/** A trace may hold lines of other types too, which make no facts. `at` is in milliseconds. */
export interface TraceLine {
  readonly at: number;
  readonly type: string;
}

export const parseTrace = (jsonLines: string): TraceLine[] =>
  jsonLines
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
