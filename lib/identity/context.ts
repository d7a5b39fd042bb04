import type { Logger } from 'pino';

import type { Db } from '@/lib/db/database';
import type { Settings } from '@/lib/model/settings';
import type { Store } from '@/lib/write/types';

/** What signing in needs, since it has no actor yet. */
export interface SignInContext extends Store {
  readonly db: Db;
  readonly settings: Settings;
  readonly log: Logger;
}
