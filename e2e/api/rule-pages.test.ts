import { expect, onTestFinished, test } from 'vitest';

import { startTestServer } from '../support/server';

// Clients take a short page for the last one.
test('an operator reads every page of a sorted list that has no filter', async () => {
  const { admin, stop } = await startTestServer();
  onTestFinished(stop);
  for (const name of ['a', 'b', 'c']) await admin.create('security_group', { name });

  const sort = 'sort_key=created_at&sort_dir=desc';
  for (const kind of ['security_group_rule', 'security_group']) {
    const [first, ...rest] = await admin.list(kind, sort);
    const next = await admin.list(kind, `${sort}&limit=2&marker=${first.id}`);
    expect.soft(next, kind).toEqual(rest.slice(0, 2));
  }
});

test('rules are listed when more groups are shared than a statement takes values', async () => {
  const { admin, runtime, stop } = await startTestServer();
  onTestFinished(stop);
  const member = await admin.addAccount();
  const shared = await admin.create('security_group');
  await admin.share('security_group', shared.id, member.projectId);
  const before = await member.list('security_group_rule');

  await runtime.db.$executeRaw`
    WITH made AS (
      INSERT INTO securitygroups (id, project_id)
      SELECT n, ${admin.projectId} FROM generate_series(1, 33000) n RETURNING id, project_id
    )
    INSERT INTO security_group_rbacs (id, project_id, target_project, action, object_id)
    SELECT id, project_id, '*', 'access_as_shared', id FROM made`;
  expect(await member.list('security_group_rule')).toEqual(before);
});
