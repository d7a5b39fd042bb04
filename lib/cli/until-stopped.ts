import type { OnShutdown } from '@/lib/server/start-server';

/** Starts something long-lived, waits for a signal, and undoes whatever was started, even in part. */
export async function runUntilStopped(
  start: (onShutdown: OnShutdown) => Promise<void>,
): Promise<never> {
  const steps: Parameters<OnShutdown>[0][] = [];
  const stopped = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });
  // When the log's reader goes away, Next would report the failed write to that same log, for ever.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  let exitCode = 0;
  const fail = (error: unknown): void => {
    console.error(`portcullis: ${error instanceof Error ? error.message : String(error)}`);
    exitCode = 1;
  };

  await start((step) => steps.unshift(step)).then(() => stopped, fail);
  for (const step of steps) await Promise.resolve().then(step).catch(fail);
  // Next leaves timers and watchers behind.
  process.exit(exitCode);
}
