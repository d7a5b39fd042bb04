import { pathToFileURL } from 'node:url';

import { Piscina } from 'piscina';

import { helperProgram } from '@/lib/helper-programs';
import type { Deferred } from '@/lib/model/deferred';
import { ServiceError } from '@/lib/model/errors';
import { fairTurns } from '@/lib/write/turns';

import type { FromJob } from '../jobs/messages';

const THREADS_AT_ONCE = { inProject: 1, inAll: 2 };
const IDLE_MS = 60_000;
/** An analysis that needs more ends its own thread, and not the server. */
const HEAP_MIB = 384;

/** Gives each large analysis a thread. Small ones run at once, and so never wait for another project's. */
export class AnalysisPool {
  private readonly inTurn = fairTurns(THREADS_AT_ONCE);
  private readonly threads = new Piscina({
    minThreads: 0,
    maxThreads: THREADS_AT_ONCE.inAll,
    idleTimeout: IDLE_MS,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MIB },
  });
  private isClosed = false;

  readonly run = async <Result>(projectId: string, deferred: Deferred<Result>): Promise<Result> => {
    const { name, input, isLarge } = deferred;
    if (!isLarge) return deferred.runHere();
    const filename = pathToFileURL(await helperProgram('analysis-worker')).href;
    const answer: FromJob = await this.inTurn(projectId, () => {
      if (this.isClosed) throw stopping();
      return this.threads
        .run({ name, input }, { filename })
        .catch((error: NodeJS.ErrnoException) => {
          if (error.code !== 'ERR_WORKER_OUT_OF_MEMORY') throw this.isClosed ? stopping() : error;
          throw new ServiceError(
            'LimitExceeded',
            `There are too many rules to work this out within ${HEAP_MIB} MiB.`,
          );
        });
    });
    if ('result' in answer) return answer.result as Result;
    throw new ServiceError(answer.refusal.code, answer.refusal.message, answer.refusal.details);
  };

  async close(): Promise<void> {
    this.isClosed = true;
    await this.threads.destroy();
  }
}

function stopping(): ServiceError {
  return new ServiceError('ServiceUnavailable', 'The server is stopping.');
}
