import { setTimeout as sleep } from "node:timers/promises";
import { timePodLife, type PodLife } from "../../bench/server/pod-life";
import type { Access } from "../script";

const RUNS = 15;
/** The kubelet looks at its containers once a second, and each life should find that timer in another phase. */
const RELIST_PERIOD = 1000;

function summary(times: number[]): Record<string, number | undefined> {
  const sorted = times.map(Math.round).toSorted((a, b) => a - b);
  return { median: sorted[sorted.length >> 1], least: sorted[0], most: sorted.at(-1) };
}

export default async function ({ kubeconfig }: Access): Promise<object> {
  const lives: PodLife[] = [];
  for (let run = 0; run < RUNS; run++) {
    await sleep(Math.random() * RELIST_PERIOD);
    lives.push(await timePodLife(kubeconfig));
  }
  return {
    runs: RUNS,
    millisecondsUntilReady: summary(lives.map(({ ready }) => ready)),
    millisecondsUntilGone: summary(lives.map(({ gone }) => gone)),
  };
}
