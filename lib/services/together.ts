/**
 * Waits for steps that were sent down one connection without waiting for each other. If several
 * fail, the first in the list is reported, as it would be had they run in turn.
 */
export async function together<const Steps extends readonly unknown[]>(
  steps: Steps,
): Promise<{ -readonly [Index in keyof Steps]: Awaited<Steps[Index]> }> {
  for (const step of await Promise.allSettled(steps)) {
    if (step.status === 'rejected') throw step.reason;
  }
  return Promise.all(steps);
}
