import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { expect, expectTypeOf, test } from 'vitest';
import type { Change } from '@/lib/ovsdb';
import { ACL, addSet, connect, nextError, setUp, type TABLES } from './fixture';

test('reports each transaction once, after applying all of it', async () => {
  const { client, ops } = await setUp();
  const [acl, group] = [randomUUID(), randomUUID()];
  const seen: { rows: number; changes: Change<typeof TABLES>[] }[] = [];
  client.on('update', (changes) => {
    const sorted = changes.toSorted((a, b) => a.table.localeCompare(b.table));
    const rows = client.table('ACL').size + client.table('Port_Group').size;
    seen.push({ rows, changes: structuredClone(sorted) });
  });

  await client.transact([
    ops.insert('Port_Group', group, { name: 'web', acls: [acl] }),
    ops.insert('ACL', acl, ACL),
    ops.comment('create'),
  ]);
  await client.transact([ops.update('ACL', acl, { name: 'ssh', priority: 7 })]);
  await client.transact([ops.mutate('Port_Group', group, { acls: { delete: [acl] } })]);

  expect(seen).toMatchObject([
    {
      rows: 2,
      changes: [
        { table: 'ACL', uuid: acl, kind: 'insert', row: { name: null, priority: 0, log: false } },
        { table: 'Port_Group', uuid: group, kind: 'insert', toggled: { acls: [acl] } },
      ],
    },
    { rows: 2, changes: [{ kind: 'modify', previous: { name: null, priority: 0 } }] },
    {
      rows: 1,
      changes: [
        { kind: 'delete', row: { name: 'ssh', priority: 7 } },
        { kind: 'modify', changedColumns: ['acls'], toggled: { acls: [acl] } },
      ],
    },
  ]);
  expectTypeOf(client.table('ACL').get(acl)?.name).toEqualTypeOf<string | null | undefined>();
});

test("follows the server's own diffs through any series of writes", async () => {
  const { server, client, ops } = await setUp();
  const [acl, set] = [randomUUID(), await addSet(client, 'peers')];
  await client.transact([
    ops.insert('ACL', acl, ACL),
    ops.insert('Port_Group', randomUUID(), { acls: [acl] }),
  ]);
  const word = fc.constantFrom('', 'set', '"}\\', '🔒');
  const aclRows = fc.record({ name: fc.option(word), priority: fc.nat(2), log: fc.boolean() });
  const setRows = fc.record({
    addresses: fc.array(word, { maxLength: 3 }).map((all) => new Set(all)),
    external_ids: fc.array(fc.tuple(word, word), { maxLength: 3 }).map((all) => new Map(all)),
  });

  await fc.assert(
    fc.asyncProperty(aclRows, setRows, async (aclRow, setRow) => {
      await client.transact([
        ops.update('ACL', acl, aclRow),
        ops.update('Address_Set', set, setRow),
      ]);
      expect(client.table('ACL').get(acl)).toEqual({ ...ACL, ...aclRow });
      expect(client.table('Address_Set').get(set)).toEqual({ name: 'peers', ...setRow });
    }),
  );

  const fresh = await connect(server.remote);
  expect(fresh.table('ACL')).toEqual(client.table('ACL'));
  expect(fresh.table('Address_Set')).toEqual(client.table('Address_Set'));
});

test('mutates large sets, maps and integers', async () => {
  const { client, ops } = await setUp();
  const [root, set] = [randomUUID(), randomUUID()];
  const addresses = Array.from({ length: 10_000 }, (_, n) => `fd00::${n}`);
  await client.transact([
    ops.insert('NB_Global', root, { nb_cfg: 40 }),
    ops.insert('Address_Set', set, { addresses, external_ids: { a: '1', b: '2', c: '3' } }),
  ]);
  await client.transact([
    ops.mutate('NB_Global', root, { nb_cfg: { add: 2 } }),
    ops.mutate('Address_Set', set, {
      addresses: { insert: ['fd01::'], delete: ['fd00::0'] },
      external_ids: { set: { a: 'new', d: '4' }, delete: ['b'] },
    }),
  ]);

  const row = client.table('Address_Set').get(set)!;
  expect([...row.addresses].sort()).toEqual([...addresses.slice(1), 'fd01::'].sort());
  expect(Object.fromEntries(row.external_ids)).toEqual({ a: 'new', c: '3', d: '4' });
  expect(client.table('NB_Global').get(root)?.nb_cfg).toBe(42);
});

test('starts over when a listener throws', async () => {
  const { server, client } = await setUp();
  client.once('update', () => {
    throw new Error('broken');
  });
  const lost = nextError(client, 'disconnected');
  const uuid = await addSet(await connect(server.remote), 'missed');

  expect(await lost).toMatchObject({ code: 'listener-failed', cause: { message: 'broken' } });
  await expect.poll(() => client.ready).toBe(true);
  expect(client.table('Address_Set').has(uuid)).toBe(true);
});
