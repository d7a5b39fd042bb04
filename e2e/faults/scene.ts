import type { Api } from './api';
import type { Journal } from './journal';
import type { Oracle } from './oracle';
import type { Stage } from './stage';
import type { Ids } from './writes';

/** What the parts of one run share. */
export interface Scene {
  stage: Stage;
  api: Api;
  ids: Ids;
  oracle: Oracle;
  journal: Journal;
}
