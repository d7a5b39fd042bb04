import type { MessagePort } from 'node:worker_threads';

import type { Actor } from '@/lib/auth/permissions';
import type { Chassis } from '@/lib/model/chassis';
import type { ServiceError } from '@/lib/model/errors';
import type { Outranked } from '@/lib/model/foreign-ports';
import type { Limits } from '@/lib/model/limits';
import type { JobName } from '@/lib/runtime/jobs';

/** A job, and what the write path needs to know of the server as the job starts. */
export interface Assignment {
  name: JobName;
  actor: Actor;
  input: unknown;
  database: { databaseUrl?: string; lender?: MessagePort };
  /** Takes an `ImportProgress` now and then. */
  progress: MessagePort;
  limits: Limits;
  activeInterfaces: Set<string>;
  driverOrder: readonly string[];
  chassis: Chassis[];
  outranked: Outranked;
}

/** A `ServiceError` would lose its code on the way. Any other failure is thrown. */
export type FromJob =
  { result: unknown } | { refusal: Pick<ServiceError, 'code' | 'message' | 'details'> };
