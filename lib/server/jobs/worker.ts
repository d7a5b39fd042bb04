// A thread that runs one job through the usual write path, on a connection of its own.
import { parentPort, workerData } from 'node:worker_threads';

import { openDatabase } from '@/lib/db/database';
import { isServiceError } from '@/lib/services/errors';
import { type Job, type JobContext, JOBS } from '@/lib/services/jobs';

import { createStore } from '../store';
import type { Assignment, FromJob } from './messages';

const {
  name,
  actor,
  input,
  databaseUrl,
  limits,
  activeInterfaces,
  driverOrder,
  chassis,
  outranked,
} = workerData as Assignment;
const send = (message: FromJob): void => parentPort?.postMessage(message);

// A lost connection that matters fails the job's next query.
const database = await openDatabase({
  databaseUrl,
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
    onProgress: (progress) => send({ progress }),
  };
  send({ result: await (JOBS[name] as Job<unknown, unknown>).run(context, input) });
} catch (error) {
  if (!isServiceError(error)) throw error;
  const { code, message, details } = error;
  send({ refusal: { code, message, details } });
} finally {
  await database.close();
}
