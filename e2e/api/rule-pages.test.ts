import { expect, onTestFinished, test } from 'vitest';

import type { Db } from '@/lib/db/database';
import { listRules } from '@/lib/services/rules/read';

import { range } from '../support/client';
import { startTestServer } from '../support/server';

// Clients take a short page for the last one.
test('a page of rules stays full when one is deleted while it is read', async () => {
  const { admin, runtime, stop } = await startTestServer();
  onTestFinished(stop);
  const group = await admin.create('security_group');
  for (const port of [22, 80]) await admin.addRule(group.id, range(port));
  const [first, ...rest] = await admin.list('security_group_rule', 'limit=3');

  const page = await runtime.read({ ...admin.account, role: 'admin' }, (read) => {
    const built: Db['sql']['built'] = async (...statement) => {
      await admin.delete('security_group_rule', first.id);
      return read.db.sql.built(...statement);
    };
    const db = { rule: read.db.rule, sql: { built } } as Db;
    return listRules({ ...read, db }, { page: { limit: 2 } });
  });
  expect(page).toEqual(rest);
});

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

  await runtime.db.sql`
    WITH made AS (
      INSERT INTO securitygroups (id, project_id)
      SELECT n, ${admin.projectId} FROM generate_series(1, 33000) n RETURNING id, project_id
    )
    INSERT INTO security_group_rbacs (id, project_id, target_project, action, object_id)
    SELECT id, project_id, '*', 'access_as_shared', id FROM made`;
  expect(await member.list('security_group_rule')).toEqual(before);
});
