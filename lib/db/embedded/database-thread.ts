import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { helperProgram } from '@/lib/helper-programs';
import type { FromWorker, ToWorker } from './messages';
import { WorkerSocket } from './worker-socket';

export interface DatabaseThread {
  /** There is one session, so only one socket may be in use at a time. */
  openSocket(): WorkerSocket;
  stop(): Promise<void>;
}

export async function startDatabaseThread(
  directory: string,
  onError: (error: Error) => void,
): Promise<DatabaseThread> {
  // The thread that creates a database keeps 350 MiB of that work for as long as it lives.
  if (!existsSync(directory)) await (await startThread(directory, onError)).stop();
  return startThread(directory, onError);
}

async function startThread(
  directory: string,
  onError: (error: Error) => void,
): Promise<DatabaseThread> {
  const worker = new Worker(await helperProgram('database-worker'), {
    workerData: directory,
    execArgv: [],
  });
  const exited = new Promise((resolve) => worker.once('exit', resolve));
  try {
    await once(worker, 'message');
  } catch (cause) {
    await exited;
    throw new Error(`Cannot open the database in ${directory}: ${reason(cause)}`, { cause });
  }

  let current: { connection: number; socket: WorkerSocket } | undefined;
  let failure: Error | undefined;

  worker.on('message', (message: FromWorker) => {
    if (message !== 'ready' && message.connection === current?.connection) {
      current.socket.push(message.bytes);
    }
  });
  worker.on('error', (cause) => {
    failure = new Error(`The embedded database stopped and needs a restart: ${reason(cause)}`, {
      cause,
    });
    current?.socket.destroy(failure);
    onError(failure);
  });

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
    async stop() {
      worker.postMessage('close' satisfies ToWorker);
      await exited;
    },
  };
}

/** Emscripten throws plain objects as well as errors. */
function reason(cause: unknown): string {
  return cause instanceof Error ? cause.message : JSON.stringify(cause);
}
