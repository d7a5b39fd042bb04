interface Rounds {
  /** Not counted: they let the compiler and the caches settle. */
  warmUps?: number;
  runs?: number;
  /** For tasks that depend on those before them. */
  keepsOrder?: boolean;
}

/** In milliseconds. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const [low = NaN, high = low] = sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1);
  return (low + high) / 2;
}

/**
 * Gives each task's median time in milliseconds. The tasks take turns, so that a busy spell of the
 * machine slows them all and leaves their ratios alone.
 */
export async function medianTimes<Name extends string>(
  tasks: Record<Name, () => unknown>,
  { warmUps = 3, runs = 15, keepsOrder = false }: Rounds = {},
): Promise<Record<Name, number>> {
  const timed = Object.entries<() => unknown>(tasks).map(([name, task]) => ({
    name,
    task,
    times: [] as number[],
  }));
  for (let round = -warmUps; round < runs; round++) {
    // In a fixed order, a garbage collection can fall on the same task in every round.
    if (!keepsOrder) timed.push(...timed.splice(0, 1));
    for (const { task, times } of timed) {
      const start = performance.now();
      await task();
      if (round >= 0) times.push(performance.now() - start);
    }
  }
  const medians = timed.map(({ name, times }) => [name, median(times)]);
  return Object.fromEntries(medians) as Record<Name, number>;
}
