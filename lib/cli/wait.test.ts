import { expect, test } from 'vitest';

import { IDLE_REASONS } from '@/lib/backends/idle';

import type { ApiClient } from './client';
import { awaitSwitches } from './wait';

function waitFor(kind: 'operator_policy' | 'interface', reason: string) {
  const status = { state: 'applied', reason, confirmed: [], lagging: [] };
  const api = { request: async () => ({ statuses: { [`${kind}:1`]: status } }) };
  const watched = { name: 'It', subject: { kind, id: '1' } };
  return awaitSwitches(api as unknown as ApiClient, [watched], { wait: 0 });
}

test.each(Object.values(IDLE_REASONS))('%s', async (reason) => {
  expect(await waitFor('operator_policy', reason)).toEqual([]);
  await expect(waitFor('interface', reason)).rejects.toThrow('not enforced');
  await expect(
    waitFor('operator_policy', `Nothing can filter one interface that it applies to. ${reason}`),
  ).rejects.toThrow('not enforced');
});
