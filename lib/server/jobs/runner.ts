import { pathToFileURL } from 'node:url';
import { MessageChannel } from 'node:worker_threads';

import { Piscina } from 'piscina';

import type { Database } from '@/lib/db/database';
import { helperProgram } from '@/lib/helper-programs';
import { authorize } from '@/lib/model/access';
import type { Write } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';
import { diskFull } from '@/lib/model/outage';
import { type JobResult, JOBS, type RunJob } from '@/lib/runtime/jobs';
import type { OnProgress } from '@/lib/transfer/import/run';
import type { ImportProgress } from '@/lib/transfer/import/schema';
import { fairTurns } from '@/lib/write/turns';
import type { Store } from '@/lib/write/types';

import type { Assignment, FromJob } from './messages';

/** The largest job takes about a gigabyte. */
const THREADS_AT_ONCE = { inProject: 1, inAll: 2 };

interface RunnerParts {
  store: Store;
  shared: Pick<Write, 'limits' | 'activeInterfaces' | 'binder' | 'outranked'>;
  database: Database;
  databaseUrl: string | undefined;
  afterCommit(): void;
}

/** Runs each large job in a thread, which ends once it is idle and so returns its memory. */
export class JobRunner {
  private readonly inTurn = fairTurns(THREADS_AT_ONCE);
  private readonly threads = new Piscina({
    minThreads: 0,
    maxThreads: THREADS_AT_ONCE.inAll,
    execArgv: [],
  });
  private isClosed = false;

  constructor(private readonly parts: RunnerParts) {}

  readonly run: RunJob = async (name, actor, input, onProgress) => {
    const { store, shared, database, afterCommit } = this.parts;
    const { limits, activeInterfaces, binder } = shared;
    // The job checks this too, but a caller who may not write must not cost a thread.
    await store.read(actor, async (read) => authorize(read, 'policy:write'));
    const context = { store, actor, limits, onProgress };
    if (!(await JOBS[name].isLarge(context, input))) {
      return JOBS[name].run(context, input);
    }
    const result = await this.inTurn(actor.projectId, () => {
      if (database.trouble() === 'disk_full') throw diskFull();
      const server = {
        activeInterfaces: new Set(activeInterfaces),
        driverOrder: binder.driverOrder,
        chassis: binder.chassis(),
        outranked: shared.outranked?.() ?? new Map(),
      };
      return this.inThread({ name, actor, input, limits, ...server }, onProgress);
    });
    afterCommit();
    return result as JobResult<typeof name>;
  };

  /** The database rolls back what an ended thread had begun. */
  async close(): Promise<void> {
    this.isClosed = true;
    await this.threads.destroy();
  }

  private async inThread(
    job: Omit<Assignment, 'database' | 'progress'>,
    onProgress?: OnProgress,
  ): Promise<unknown> {
    const filename = pathToFileURL(await helperProgram('job-worker')).href;
    const stopping = new ServiceError('ServiceUnavailable', 'The server is stopping.');
    if (this.isClosed) throw stopping;
    const { port1: heard, port2: progress } = new MessageChannel();
    heard.on('message', (step: ImportProgress) => onProgress?.(step));
    const lender = this.parts.database.lend?.();
    const assignment: Assignment = {
      ...job,
      progress,
      database: { databaseUrl: this.parts.databaseUrl, lender },
    };
    const transferList = lender ? [progress, lender] : [progress];
    const answer: FromJob = await this.threads
      .run(assignment, { filename, transferList })
      .catch((error: unknown) => {
        throw this.isClosed ? stopping : error;
      });
    if ('result' in answer) return answer.result;
    throw new ServiceError(answer.refusal.code, answer.refusal.message, answer.refusal.details);
  }
}
