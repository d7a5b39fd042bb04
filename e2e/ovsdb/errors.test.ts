import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import type { Condition, Operation, OvsdbErrorCode } from '@/lib/ovsdb';
import { ACL, addSet, nextError, setNames, setUp, start, startWith, type TABLES } from './fixture';
import { Server } from './server';

test('a failed operation is named, and nothing is committed', async () => {
  const { client, ops } = await setUp();
  const [root, gone, kept] = [randomUUID(), randomUUID(), await addSet(client, 'kept')];
  await client.transact([ops.insert('NB_Global', root, {})]);
  const divideByZero = { op: 'mutate', where: [], mutations: [['nb_cfg', '/=', 0]] } as const;
  const cases: [OvsdbErrorCode, Operation][] = [
    ['constraint-violation', ops.insert('ACL', gone, { ...ACL, priority: 40_000 })],
    ['duplicate-uuid', ops.insert('Address_Set', kept, {})],
    ['row-missing', ops.update('Address_Set', gone, { name: 'x' })],
    ['row-missing', ops.mutate('Address_Set', gone, { addresses: { insert: ['x'] } })],
    ['row-missing', ops.delete('Address_Set', gone)],
    ['wait-failed', ops.wait('Address_Set', [['_uuid', '==', gone]])],
    ['invalid-string', ops.comment('a\0b')],
    ['invalid-string', ops.update('Address_Set', kept, { name: '\ud800' })],
    ['domain-error', { wire: { ...divideByZero, table: 'NB_Global' } }],
    ['syntax-error', { wire: { op: 'delete', table: 'Nothing', where: [] } }],
  ];

  for (const [code, operation] of cases) {
    const rename = ops.update('Address_Set', kept, { name: 'renamed' });
    await expect(client.transact([rename, operation, ops.comment('after')])).rejects.toMatchObject({
      code,
      operation,
      index: 1,
      outcomeUnknown: false,
    });
    expect(setNames(client)).toEqual(['kept']);
  }
  await client.transact([
    ops.delete('Address_Set', gone, { ifExists: true }),
    ops.delete('Address_Set', kept),
  ]);
  expect(setNames(client)).toEqual([]);
});

test('a failed commit is an error, though every operation succeeded', async () => {
  const { client, ops } = await setUp();
  await addSet(client, 'taken');
  await expect(addSet(client, 'taken')).rejects.toMatchObject({
    code: 'constraint-violation',
    index: undefined,
  });
  await expect(
    client.transact([ops.insert('Port_Group', randomUUID(), { acls: [randomUUID()] })]),
  ).rejects.toMatchObject({ code: 'referential-integrity', index: undefined });
});

test('wait and waitAbsent judge conditions oppositely', async () => {
  const { client, ops } = await setUp();
  const uuid = randomUUID();
  const row = { name: 'web', addresses: ['a', 'b'], external_ids: { epoch: '1', owner: 'us' } };
  await client.transact([ops.insert('Address_Set', uuid, row)]);
  const outcome = (operation: Operation) =>
    client.transact([operation]).then(
      () => 'passed',
      (error) => error.code,
    );
  const cases: [Condition<typeof TABLES.Address_Set>, boolean][] = [
    [['name', '==', 'web'], true],
    [['name', '==', 'db'], false],
    [['addresses', 'includes', ['a']], true],
    [['addresses', 'excludes', ['a']], false],
    [['external_ids', 'includes', { epoch: '1' }], true],
    [['external_ids', 'includes', { epoch: '2' }], false],
    [['external_ids', 'excludes', { epoch: '2' }], true],
  ];

  for (const [condition, holds] of cases) {
    const where = [['_uuid', '==', uuid] as const, condition];
    expect([
      await outcome(ops.wait('Address_Set', where)),
      await outcome(ops.waitAbsent('Address_Set', where)),
    ]).toEqual(holds ? ['passed', 'wait-failed'] : ['wait-failed', 'passed']);
  }
});

test('a database that is not served is named, with those that are', async () => {
  const { remote } = await Server.standalone();
  expect(await nextError(start(remote, { database: 'Other' }), 'connect-failed')).toMatchObject({
    code: 'unknown-database',
    message: `${remote} has no database Other; it serves OVN_Northbound, _Server`,
  });
});

test('every table and column that does not fit the schema is named', async () => {
  const { remote } = await Server.standalone();
  const tables = {
    Nothing: { name: 'string' },
    ACL: { colour: 'string', name: 'string-set', priority: 'string', label: 'map' },
  } as const;
  const client = startWith({ remote, database: 'OVN_Northbound', tables });

  const error = await nextError(client, 'connect-failed');
  expect(error.code).toBe('schema-mismatch');
  expect(error.message).toMatch(/table Nothing is missing; column ACL.colour is missing/);
  expect(error.message).toMatch(/ACL.name .* not string-set;.*priority .* not string;.* not map$/);
  expect(client.ready).toBe(false);
});

test('a read-only server refuses writes', async () => {
  const server = await Server.standalone('--sync-from=unix:absent.sock');
  const client = start(server.remote);
  await expect.poll(() => client.ready).toBe(true);
  await expect(addSet(client, 'web')).rejects.toMatchObject({ code: 'not-allowed', index: 0 });
});
