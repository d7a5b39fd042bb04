// A thread that runs one job through the usual write path, on a connection of its own.
import { openDatabase } from '@/lib/db/database';
import { isServiceError } from '@/lib/model/errors';
import { outageBehind } from '@/lib/model/outage';
import type { JobContext } from '@/lib/runtime/job-size';
import { type Job, JOBS } from '@/lib/runtime/jobs';
import { createStore } from '@/lib/write/store';

import type { Assignment, FromJob } from './messages';

export default async function runJob(assignment: Assignment): Promise<FromJob> {
  const {
    name,
    actor,
    input,
    progress,
    limits,
    activeInterfaces,
    driverOrder,
    chassis,
    outranked,
  } = assignment;
  // A lost connection that matters fails the job's next query.
  const database = await openDatabase({
    ...assignment.database,
    dataDir: '',
    onError: () => {},
    isAuxiliary: true,
  });
  try {
    const binder = { driverOrder, chassis: () => chassis };
    const shared = { limits, activeInterfaces, binder, outranked: () => outranked };
    const store = createStore(database, shared, () => {});
    const context: JobContext = {
      store,
      actor,
      limits,
      onProgress: (step) => progress.postMessage(step),
    };
    return { result: await (JOBS[name] as Job<unknown, unknown>).run(context, input) };
  } catch (error) {
    const refusal = isServiceError(error) ? error : outageBehind(error);
    if (!refusal) throw error;
    const { code, message, details } = refusal;
    return { refusal: { code, message, details } };
  } finally {
    progress.close();
    await database.close();
  }
}
