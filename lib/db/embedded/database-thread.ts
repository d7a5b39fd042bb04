import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { helperProgram } from '@/lib/helper-programs';
import type { FromWorker, ToWorker } from './messages';
import { WorkerSocket } from './worker-socket';

const RESTART_MS = { first: 100, longest: 5000 };
/** PostgreSQL's own code for a server that is starting up or recovering. */
const CANNOT_CONNECT_NOW = '57P03';

export interface DatabaseThread {
  /** There is one session, so only one socket may be in use at a time. */
  openSocket(): WorkerSocket;
  isRunning(): boolean;
  stop(): Promise<void>;
}

/** A database that crashes is started again, and recovers from its log, as under a postmaster. */
export async function startDatabaseThread(
  directory: string,
  onError: (error: Error) => void,
): Promise<DatabaseThread> {
  // The thread that creates a database keeps 350 MiB of that work for as long as it lives.
  if (!existsSync(directory)) await (await startThread(directory, onError)).stop();

  const stopping = new AbortController();
  const { signal } = stopping;
  let restarting: Promise<void> | undefined;
  function onCrash(error: Error): void {
    onError(error);
    restarting = restart();
  }
  async function restart(): Promise<void> {
    await thread.stop();
    for (let wait = RESTART_MS.first; ; wait = Math.min(wait * 2, RESTART_MS.longest)) {
      await delay(wait, null, { signal }).catch(() => {});
      if (signal.aborted) return;
      try {
        thread = await startThread(directory, onCrash);
        return;
      } catch (error) {
        if (wait === RESTART_MS.first) onError(error as Error);
      }
    }
  }
  let thread = await startThread(directory, onCrash);

  return {
    openSocket: () => thread.openSocket(),
    isRunning: () => thread.isRunning(),
    async stop() {
      stopping.abort();
      await restarting;
      await thread.stop();
    },
  };
}

async function startThread(
  directory: string,
  onCrash: (error: Error) => void,
): Promise<DatabaseThread> {
  const worker = new Worker(await helperProgram('database-worker'), {
    workerData: directory,
    execArgv: [],
  });
  const exited = new Promise((resolve) => worker.once('exit', resolve));
  try {
    const gone = exited.then(() => Promise.reject(new Error('it ended while starting')));
    await Promise.race([once(worker, 'message'), gone]);
  } catch (cause) {
    await exited;
    throw new Error(`Cannot open the database in ${directory}: ${reason(cause)}`, { cause });
  }

  let current: { connection: number; socket: WorkerSocket } | undefined;
  let failure: Error | undefined;
  let isStopping = false;
  function crash(cause: unknown): void {
    if (failure) return;
    const message = `The embedded database stopped, and is being started again: ${reason(cause)}`;
    failure = Object.assign(new Error(message, { cause }), { code: CANNOT_CONNECT_NOW });
    current?.socket.destroy(failure);
    onCrash(failure);
  }

  worker.on('message', (message: FromWorker) => {
    if (message !== 'ready' && message.connection === current?.connection) {
      current.socket.push(message.bytes);
    }
  });
  worker.on('error', crash);
  worker.on('exit', () => isStopping || crash(new Error('its thread ended')));

  return {
    openSocket() {
      const connection = (current?.connection ?? 0) + 1;
      const socket = new WorkerSocket((bytes) => {
        if (failure) throw failure;
        worker.postMessage({ connection, bytes } satisfies ToWorker);
      });
      current = { connection, socket };
      return socket;
    },
    isRunning: () => !failure,
    async stop() {
      isStopping = true;
      worker.postMessage('close' satisfies ToWorker);
      await exited;
    },
  };
}

/** Emscripten throws plain objects as well as errors. */
function reason(cause: unknown): string {
  return cause instanceof Error ? cause.message : JSON.stringify(cause);
}
