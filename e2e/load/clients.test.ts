import { expect, onTestFinished, test } from 'vitest';

import { startLab } from '@/lib/lab';

import { DATABASES, ovnOf, startTestServer } from '../support/server';
import { runCrowd } from './crowd';
import { unmatchedInNorthbound } from './northbound';

const CALLS = Number(process.env.CROWD_CALLS ?? 600);

test.each(DATABASES)(
  '50 clients that collide get no 5xx from the %s database',
  async (database) => {
    const lab = await startLab();
    onTestFinished(() => lab.stop());
    const server = await startTestServer({ database, ovn: ovnOf(lab) });
    onTestFinished(server.stop);

    const answered = await runCrowd(server.admin, 50, ({ length }) => length < CALLS);
    expect(answered.filter(({ status }) => status >= 500)).toEqual([]);
    // They did create, delete and collide.
    expect(answered.map(({ status }) => status)).toEqual(
      expect.arrayContaining([201, 204, 404, 409]),
    );
    await expect.poll(() => unmatchedInNorthbound(server.admin, lab)).toEqual([]);
  },
);
