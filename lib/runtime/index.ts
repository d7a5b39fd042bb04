import { AsyncLocalStorage } from 'node:async_hooks';

import type { Logger } from 'pino';

import type { Actor } from '@/lib/auth/permissions';
import type { Tracer } from '@/lib/backends/tracer';
import type { Enforcement } from '@/lib/backends/types';
import type { Db } from '@/lib/db/database';
import type { Settings } from '@/lib/model/settings';
import type { TrafficRecorder } from '@/lib/backends/recording/recorder';
import type { Store } from '@/lib/write/types';

import type { RunJob } from './jobs';
import type { Metrics } from './metrics';
import type { ReadinessCheck } from './readiness';
import { StatusWatch } from './status-watch';

/** What a request's line in the log will say. Whoever learns the route or the actor fills it in. */
export interface RequestNotes {
  readonly id: string;
  route: string;
  actor?: Pick<Actor, 'userId' | 'projectId'>;
}

/** What the launcher starts once, and the pages and APIs share. */
export interface Runtime extends Store {
  readonly settings: Settings;
  readonly enforcement: Enforcement;
  readonly statusWatch: StatusWatch;
  readonly runJob: RunJob;
  readonly tracer: Tracer;
  readonly recorder: Pick<TrafficRecorder, 'take'>;
  readonly log: Logger;
  readonly metrics: Metrics;
  readonly readiness: ReadinessCheck;
  /** Each request has a copy of the runtime, with these notes and a log that carries its id. */
  readonly request?: RequestNotes;
  /** For signing in and health checks, which have no actor. All else uses `read` and `write`. */
  readonly db: Db;
}

// Next loads its own copies of our modules; only globalThis is common to all of them.
const KEY = Symbol.for('portcullis.runtime');
const SCOPE = Symbol.for('portcullis.request');
const holder = globalThis as { [KEY]?: Runtime; [SCOPE]?: AsyncLocalStorage<Runtime> };
const scope = (holder[SCOPE] ??= new AsyncLocalStorage());

export function publishRuntime(runtime: Runtime): void {
  holder[KEY] = runtime;
}

/** For the panel. The APIs pass their runtime along by hand, since this slows every promise. */
export function withRequestRuntime<T>(runtime: Runtime, work: () => T): T {
  return scope.run(runtime, work);
}

export function requestRuntime(): Runtime | undefined {
  return scope.getStore();
}

export function noteActor<A extends RequestNotes['actor']>({ request }: Runtime, actor: A): A {
  if (request && actor) request.actor = actor;
  return actor;
}

export function currentRuntime(): Runtime {
  const runtime = requestRuntime() ?? holder[KEY];
  if (!runtime) throw new Error('Start the panel with "portcullis serve" or "npm run dev".');
  return runtime;
}
