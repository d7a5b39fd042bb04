import type { Actor } from '@/lib/auth/permissions';
import type { Chassis } from '@/lib/enforce/types';
import type { ServiceError } from '@/lib/services/errors';
import type { Outranked } from '@/lib/services/impact/adopted-ports';
import type { ImportProgress } from '@/lib/services/import/schema';
import type { JobName } from '@/lib/services/jobs';
import type { Limits } from '@/lib/services/limits';

/** A job, and what the write path needs to know of the server as the job starts. */
export interface Assignment {
  name: JobName;
  actor: Actor;
  input: unknown;
  databaseUrl: string;
  limits: Limits;
  activeInterfaces: Set<string>;
  driverOrder: readonly string[];
  chassis: Chassis[];
  outranked: Outranked;
}

/** Any other failure ends the thread with an uncaught error. */
export type FromJob =
  | { progress: ImportProgress }
  | { result: unknown }
  | { refusal: Pick<ServiceError, 'code' | 'message' | 'details'> };
