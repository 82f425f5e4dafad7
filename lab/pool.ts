/**
 * Does up to `most` jobs at once. The next begins only when the last has said that it is under way, for a cluster costs
 * far more to start than to run. After a failure no job begins, and those under way finish before it is thrown.
 */
export async function inPool<Job>(
  jobs: Job[],
  most: number,
  work: (job: Job, onUnderWay: () => void) => Promise<void>,
): Promise<void> {
  const running = new Set<Promise<void>>();
  const failures: unknown[] = [];
  for (const job of jobs) {
    if (running.size >= most) await Promise.race(running);
    if (failures.length > 0) break;
    await new Promise<void>((onUnderWay) => {
      const done: Promise<void> = work(job, onUnderWay)
        .catch((error) => void failures.push(error))
        .finally(() => {
          running.delete(done);
          onUnderWay();
        });
      running.add(done);
    });
  }
  await Promise.all(running);
  if (failures.length > 0) throw failures[0];
}
