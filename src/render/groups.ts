import { getOrCreate } from "../objects/plain";
import type { FailureWindow } from "../traffic/outcomes";
import { runsOf } from "./canvas";
import type { Excerpt, TrafficExcerpt } from "./excerpt";
import { Lane, nodeLanesOf, podLanesOf, type PodLanes } from "./lanes";
import { counted } from "./words";

export interface Row {
  readonly lane: Lane;
  /** 0 for an object, 1 for a process, 2 for a probe. */
  readonly depth: 0 | 1 | 2;
}

/** The rows of one pod, node or stream of traffic. */
export interface Group {
  readonly rows: readonly Row[];
  readonly failures: readonly FailureWindow[];
}

const MOST = { pods: 60, containers: 8, nodes: 12, traffics: 8 } as const;
/** With more pods than this, rows are lower, and failed probes share their container's row. */
const MOST_IN_DETAIL = 12;

/** The stretches in which any request failed, joined across gaps of up to `slack`. */
export function outagesOf(
  windows: readonly FailureWindow[],
  slack: number,
): { from: number; to: number; requests: number }[] {
  let reach = -Infinity;
  const overlaps = (before: FailureWindow, { from }: FailureWindow): boolean =>
    from - slack <= (reach = Math.max(reach, before.to));
  return runsOf(windows, overlaps).map((run) => ({
    from: run[0].from,
    to: run.reduce((last, { to }) => Math.max(last, to), 0),
    requests: run.reduce((sum, { requests }) => sum + requests, 0),
  }));
}

function trafficGroup({ ref, windows }: TrafficExcerpt, slack: number): Group {
  const lane = new Lane(`requests to ${ref}`);
  for (const { from, to, requests } of outagesOf(windows, slack))
    lane.spans.push({ kind: "failing", from, to, label: `${requests.toLocaleString("en-US")} failed` });
  return { rows: [{ lane, depth: 0 }], failures: [] };
}

function podRows({ pod, containers }: PodLanes, isCompact: boolean): Row[] {
  const rows = [...containers.values()].slice(0, MOST.containers).flatMap(({ process, probes }): Row[] => {
    const probeRows = [...probes.values()].map((lane): Row => ({ lane, depth: 2 }));
    if (!isCompact) return [{ lane: process, depth: 1 }, ...probeRows];
    for (const { lane } of probeRows)
      for (const mark of lane.marks) if (mark.kind === "failed") process.marks.push(mark);
    return [{ lane: process, depth: 1 }];
  });
  return [{ lane: pod, depth: 0 }, ...rows];
}

/** What to draw, top to bottom, and what had to be left out. */
export function groupsOf(excerpt: Excerpt, slack: number): { groups: Group[]; isCompact: boolean; leftOut: string[] } {
  const { from, traffics } = excerpt;
  const failures = new Map<string | undefined, FailureWindow[]>();
  for (const window of traffics.flatMap(({ windows }) => windows).sort((a, b) => a.from - b.from))
    getOrCreate(failures, window.uid, () => []).push(window);

  const processesOf = ({ containers }: PodLanes): Lane[] => [...containers.values()].map(({ process }) => process);
  const isInRange = (each: PodLanes): boolean =>
    [each.pod, ...processesOf(each)].some(({ spans }) => spans.some(({ to }) => to > from));
  const isTroubled = (each: PodLanes): boolean =>
    failures.has(each.uid) ||
    processesOf(each).some(({ marks }) => marks.some(({ kind }) => kind === "killed" || kind === "crashed"));
  const all = podLanesOf(excerpt).filter((each) => isInRange(each) || failures.has(each.uid));
  const chosen = new Set([...new Set([...all.filter(isTroubled), ...all])].slice(0, MOST.pods));
  const pods = all.filter((each) => chosen.has(each));
  const nodes = nodeLanesOf(excerpt);
  const isCompact = pods.length > MOST_IN_DETAIL;

  const groups = [
    ...traffics.slice(0, MOST.traffics).map((each) => trafficGroup(each, slack)),
    ...nodes.slice(0, MOST.nodes).map(({ node, machine }): Group => ({
      rows: [
        { lane: node, depth: 0 },
        { lane: machine, depth: 1 },
      ],
      failures: [],
    })),
    ...pods.map((each) => ({ rows: podRows(each, isCompact), failures: failures.get(each.uid) ?? [] })),
  ];
  const excesses: [number, string][] = [
    [all.length - pods.length, "more pod"],
    [pods.reduce((sum, { containers }) => sum + Math.max(containers.size - MOST.containers, 0), 0), "more container"],
    [nodes.length - MOST.nodes, "more node"],
    [traffics.length - MOST.traffics, "more traffic stream"],
  ];
  const leftOut = excesses.filter(([count]) => count > 0).map(([count, noun]) => counted(count, noun));
  return { groups, isCompact, leftOut };
}
