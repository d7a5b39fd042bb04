/**
 * Makes `work` run one at a time. Calls that arrive during a run share the next run, so every
 * caller waits for a run that began after its call.
 */
export function coalesce(work: () => Promise<void>): () => Promise<void> {
  let last: Promise<void> = Promise.resolve();
  let queued: Promise<void> | undefined;
  const start = (): Promise<void> => {
    queued = undefined;
    return work();
  };
  return () => {
    if (!queued) last = queued = last.then(start, start);
    return queued;
  };
}
