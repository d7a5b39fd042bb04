import type { Logger } from 'pino';

import type { Db } from '@/lib/db/database';
import type { Tracer } from '@/lib/enforce/tracer';
import type { Enforcement } from '@/lib/enforce/types';
import type { Settings } from '@/lib/server/settings';
import type { Store } from '@/lib/services/context';

/** What the launcher starts once, and the pages and APIs share. */
export interface Runtime extends Store {
  readonly settings: Settings;
  readonly enforcement: Enforcement;
  readonly tracer: Tracer;
  readonly log: Logger;
  /** For signing in and health checks, which have no actor. All else uses `read` and `write`. */
  readonly db: Db;
}

// Next loads its own copies of our modules; only globalThis is common to all of them.
const KEY = Symbol.for('portcullis.runtime');
const holder = globalThis as { [KEY]?: Runtime };

export function publishRuntime(runtime: Runtime): void {
  holder[KEY] = runtime;
}

export function currentRuntime(): Runtime {
  const runtime = holder[KEY];
  if (!runtime) throw new Error('Start the panel with "portcullis serve" or "npm run dev".');
  return runtime;
}
