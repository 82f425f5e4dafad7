import { readFiles, type Omissions } from "../analysis/check/files";
import type { Workload } from "../analysis/check/inventory";
import { Survey } from "../analysis/check/survey";
import { fitsWorkload } from "../analysis/gate/matching";
import { SECOND } from "../clock/duration";
import { InputError } from "../errors";
import { lastingContainers, probeOf, resolvePort } from "../objects/pod";
import type { Container } from "../objects/types";
import type { BehaviorMatch } from "../process/behavior";
import type { ProbeKind } from "../trace/records";
import type { HttpProbe } from "./options";

const KINDS = ["readiness", "startup", "liveness"] as const;
const MOST_NAMES = 10;

/** What a manifest says of the container that is to be measured. */
export interface ManifestFacts {
  readonly match: BehaviorMatch;
  readonly port: number | undefined;
  readonly probes: Partial<Record<ProbeKind, HttpProbe>>;
  readonly stopSignal: string | undefined;
  readonly gracePeriod: number;
  readonly hasArgs: boolean;
  /** What will not be measured. */
  readonly remarks: readonly string[];
}

interface Candidate {
  readonly workload: Workload;
  readonly container: Container;
}

/** Those that are probed come first. */
function portsOf(container: Container): number[] {
  const probed = KINDS.flatMap((kind) => {
    const { httpGet, tcpSocket } = probeOf(container, kind) ?? {};
    const port = (httpGet ?? tcpSocket)?.port;
    return (port === undefined ? undefined : resolvePort(container, port)) ?? [];
  });
  return [...probed, ...(container.ports ?? []).map(({ containerPort }) => containerPort)];
}

function choose(all: readonly Candidate[], filename: string, match: BehaviorMatch, port?: number): Candidate {
  const named = all.filter(({ workload, container }) => fitsWorkload(match, workload, container.name));
  const onPort = named.filter(({ container }) => port !== undefined && portsOf(container).includes(port));
  const [chosen, another] = onPort.length > 0 ? onPort : named;
  if (chosen && !another) return chosen;
  if (all.length === 0) throw new InputError(filename, "this has no workload");
  const names = (chosen ? named : all).map(({ workload, container }) => `${workload.ref} (${container.name})`);
  const problem = chosen ? "several containers match" : `no container matches ${JSON.stringify(match)}`;
  const more = names.length > MOST_NAMES ? " and more" : "";
  throw new InputError(
    filename,
    `${problem}. Choose with --workload and --container from ${names.slice(0, MOST_NAMES).join(", ")}${more}`,
  );
}

function probesOf(container: Container, port: number | undefined): Pick<ManifestFacts, "probes" | "remarks"> {
  const probes: ManifestFacts["probes"] = {};
  const remarks: string[] = [];
  for (const kind of KINDS) {
    const { httpGet, tcpSocket, exec, grpc } = probeOf(container, kind) ?? {};
    const asked = httpGet ?? tcpSocket;
    const skip = (why: string): unknown => remarks.push(`The manifest's ${kind} probe was not tried: ${why}.`);
    if (exec || grpc) skip(exec ? "it runs a command" : "it uses gRPC");
    else if (asked && resolvePort(container, asked.port) !== port) skip(`it uses port ${asked.port}`);
    else if (httpGet?.scheme === "HTTPS") skip("it uses HTTPS");
    else if (httpGet) {
      const headers = Object.fromEntries((httpGet.httpHeaders ?? []).map(({ name, value }) => [name, value]));
      const path = (httpGet.path ?? "").replace(/^\/?/, "/").replace(/[^!-~]+/g, encodeURI);
      probes[kind] = { path, headers };
    }
  }
  return { probes, remarks };
}

/** @param port Where the program listens here. If the container has no such port, it stands for the first that is probed. */
export function readManifest(text: string, filename: string, match: BehaviorMatch, port?: number): ManifestFacts {
  const omissions: Omissions = { skipped: [], errors: [] };
  const { workloads } = new Survey(readFiles([{ name: filename, text }], omissions), {}, omissions).inventory;
  if (omissions.errors[0]) throw new InputError("", omissions.errors[0].message);
  const all = workloads.flatMap((workload) =>
    lastingContainers(workload.podSpec).map((container) => ({ workload, container })),
  );
  const { workload, container } = choose(all, filename, match, port);
  const ports = portsOf(container);
  const containerPort = ports.find((each) => each === port) ?? ports[0];
  return {
    match: { workload: workload.name, container: container.name },
    port: port ?? containerPort,
    stopSignal: container.lifecycle?.stopSignal,
    gracePeriod: workload.podSpec.terminationGracePeriodSeconds * SECOND,
    hasArgs: Boolean(container.args?.length),
    ...probesOf(container, containerPort),
  };
}
