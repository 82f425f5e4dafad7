// What a client can be waiting for that is neither a request nor a fake timer. Node lists no work of crypto or zlib.

const CHILD_PROCESS = "ProcessWrap";

/** By the start of Node's name for the resource. */
const BRIEF_WORK: Readonly<Record<string, string>> = {
  FSReq: "a file",
  CloseReq: "a file",
  GetAddrInfo: "a name lookup",
  Immediate: "setImmediate",
};

export function countChildProcesses(): number {
  return process.getActiveResourcesInfo().filter((name) => name === CHILD_PROCESS).length;
}

/** @param childrenBefore Those that were running before time began to pass are not the client's. */
export function pendingWork(childrenBefore: number): string | undefined {
  const resources = process.getActiveResourcesInfo();
  for (const [prefix, work] of Object.entries(BRIEF_WORK))
    if (resources.some((name) => name.startsWith(prefix))) return work;
  const children = resources.filter((name) => name === CHILD_PROCESS).length;
  return children > childrenBefore ? "a child process" : undefined;
}
