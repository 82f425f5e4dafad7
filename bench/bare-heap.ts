interface Tick {
  at: number;
  readonly source: number;
}

/** The floor for any event queue: a binary heap of periodic ticks that calls a listener with each, and no more. */
export function fireBareHeap(sources: number, period: number, until: number, listener: (tick: Tick) => void): void {
  const heap: Tick[] = Array.from({ length: sources }, (_, source) => ({ at: 1 + source, source }));
  for (let tick = heap[0]!; tick.at <= until; tick = heap[0]!) {
    listener({ at: tick.at, source: tick.source });
    tick.at += period;
    let hole = 0;
    for (let child = 1; child < sources; child = 2 * hole + 1) {
      if (child + 1 < sources && heap[child + 1]!.at < heap[child]!.at) child++;
      if (heap[child]!.at >= tick.at) break;
      heap[hole] = heap[child]!;
      hole = child;
    }
    heap[hole] = tick;
  }
}
