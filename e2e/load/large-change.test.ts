import { expect, onTestFinished, test } from 'vitest';

import { times } from '@/bench/support/seed';
import { startLab } from '@/lib/lab';

import { importFile, sheet } from '../import/support';
import { ovnOf, startTestServer } from '../support/server';
import { unmatchedInNorthbound } from './northbound';

test('a change that is compared in slices is pending until all of it is in OVN', async () => {
  const lab = await startLab();
  onTestFinished(() => lab.stop());
  const { admin, runtime, stop } = await startTestServer({
    ovn: { ...ovnOf(lab), southbound: undefined },
  });
  onTestFinished(stop);
  await expect.poll(() => runtime.enforcement.health().northbound).toBe('connected');

  // No two share a port or a prefix, so each is an ACL.
  const rows = times(1500, (at) => `web,ingress,tcp,${1 + 2 * at},10.${at >> 8}.${at & 255}.0/24`);
  const { groups } = await importFile(admin, sheet(...rows));
  const subject = { kind: 'security_group', id: groups[0].id } as const;
  expect(await runtime.enforcement.settle(subject, 30_000)).toMatchObject({ state: 'applied' });
  expect(await unmatchedInNorthbound(admin, lab)).toEqual([]);
});
