import { Worker } from 'node:worker_threads';

import { helperProgram } from '@/lib/helper-programs';
import { authorize } from '@/lib/services/access';
import type { Store, Write } from '@/lib/services/context';
import { ServiceError } from '@/lib/services/errors';
import type { OnProgress } from '@/lib/services/import/run';
import { type JobResult, JOBS, type RunJob } from '@/lib/services/jobs';

import { fairTurns } from '../turns';
import type { Assignment, FromJob } from './messages';

/** The largest job takes about a gigabyte. */
const THREADS_AT_ONCE = { inProject: 1, inAll: 2 };

interface RunnerParts {
  store: Store;
  shared: Pick<Write, 'limits' | 'activeInterfaces' | 'binder' | 'outranked'>;
  /** Without one, every job runs here: the embedded database has no second connection. */
  databaseUrl: string | undefined;
  afterCommit(): void;
}

/** Gives each large job a thread, which ends with it and so returns its memory. */
export class JobRunner {
  private readonly inTurn = fairTurns(THREADS_AT_ONCE);
  private readonly threads = new Set<Worker>();
  private isClosed = false;

  constructor(private readonly parts: RunnerParts) {}

  readonly run: RunJob = async (name, actor, input, onProgress) => {
    const { store, shared, databaseUrl, afterCommit } = this.parts;
    const { limits, activeInterfaces, binder } = shared;
    // The job checks this too, but a caller who may not write must not cost a thread.
    await store.read(actor, async (read) => authorize(read, 'policy:write'));
    const context = { store, actor, limits, onProgress };
    if (!databaseUrl || !(await JOBS[name].isLarge(context, input))) {
      return JOBS[name].run(context, input);
    }
    const result = await this.inTurn(actor.projectId, () => {
      const server = {
        activeInterfaces: new Set(activeInterfaces),
        driverOrder: binder.driverOrder,
        chassis: binder.chassis(),
        outranked: shared.outranked?.() ?? new Map(),
      };
      return this.inThread({ name, actor, input, databaseUrl, limits, ...server }, onProgress);
    });
    afterCommit();
    return result as JobResult<typeof name>;
  };

  /** PostgreSQL rolls back what an ended thread had begun. */
  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.threads].map((thread) => thread.terminate()));
  }

  private async inThread(workerData: Assignment, onProgress?: OnProgress): Promise<unknown> {
    const program = await helperProgram('job-worker');
    const stopping = new ServiceError('ServiceUnavailable', 'The server is stopping.');
    if (this.isClosed) throw stopping;
    const thread = new Worker(program, { workerData, execArgv: [] });
    this.threads.add(thread);
    return new Promise((resolve, reject) => {
      thread.on('message', (sent: FromJob) => {
        if ('progress' in sent) return onProgress?.(sent.progress);
        if ('result' in sent) return resolve(sent.result);
        reject(new ServiceError(sent.refusal.code, sent.refusal.message, sent.refusal.details));
      });
      thread.on('error', reject);
      thread.on('exit', () => {
        this.threads.delete(thread);
        reject(this.isClosed ? stopping : new Error('A job ended without an answer.'));
      });
    });
  }
}
