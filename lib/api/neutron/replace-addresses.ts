import { z } from 'zod';

import { addressEntries, addressGroupOutput } from '@/lib/model/schemas/address-groups';

import type { Call, Route } from '../route';
import { DRY_RUN_QUERY, isDryRun } from './dry-run';
import { targetOf } from './request';

/** A job, unlike the other actions, so that a whole new block list is read in a thread. */
export const replaceAddressesRoute: Route = {
  method: 'PUT',
  path: '/v2.0/address-groups/:id/replace_addresses',
  tag: 'Address groups',
  summary: 'Replace all entries. The same set, in any order, changes nothing',
  status: 200,
  query: DRY_RUN_QUERY,
  body: addressEntries,
  reply: z.object({ address_group: addressGroupOutput }),
  async handle(call: Call): Promise<object> {
    const [target, isPreview] = [targetOf(call), isDryRun(call.query)];
    const input = await call.json();
    return call.runtime.runJob('replaceAddresses', call.actor, { target, input, isPreview });
  },
};
