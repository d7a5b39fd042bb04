import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';

import { afterAll, beforeAll, expect, test } from 'vitest';

import { NORTHBOUND_TABLES, WRITTEN_TABLES } from '@/lib/backends/ovn/northbound';
import { OvsdbClient } from '@/lib/ovsdb';

import { ingress, range } from '../support/client';
import { portsReached } from '../support/packets';
import { aclsOf, type Host, reaches, startWorld, type World } from '../support/world';

let world: World;
let observer: OvsdbClient<typeof NORTHBOUND_TABLES>;
let ids: Record<'group' | 'rule' | 'ports' | 'deny', string>;
let target: Host;
let sender: Host;
const unguarded: string[] = [];

const nbctl = (...args: string[]) => world.lab.nbctl(...args);
const becomes = (state: string) => reaches(state, world.member, 'interface', target.id);

/** Every row that we might write, as another client sees it. Cuts of what an edit opened are left out. */
function snapshot() {
  const isLasting = ([, row]) => !/portcullis_cut_/.test(row.match ?? row.name);
  const tables = WRITTEN_TABLES.map((table) => [...observer.table(table)].filter(isLasting));
  return structuredClone(tables.map((rows) => new Map(rows)));
}

async function settledSnapshot() {
  await becomes('enforced');
  await observer.transact([observer.ops.comment('catch up')]);
  return snapshot();
}

beforeAll(async () => {
  world = await startWorld();
  const { member, lab, server } = world;
  const deny = (await server.runtime.db.installation.findFirstOrThrow()).id;
  observer = new OvsdbClient({
    remote: lab.northbound,
    database: 'OVN_Northbound',
    tables: NORTHBOUND_TABLES,
  });
  observer.on('update', (changes) => {
    for (const { table, kind, uuid } of changes) {
      if (table !== 'Logical_Switch_Port' || kind !== 'insert') continue;
      if (!observer.table('Port_Group').get(deny)?.ports.has(uuid)) unguarded.push(uuid);
    }
  });
  observer.start();
  await once(observer, 'ready');

  const group = (await member.create('security_group')).id;
  const ports = (await member.create('port_group', { ports: [range(80)] })).id;
  const rule = (await member.addRule(group, { port_group_id: ports })).id;
  ids = { group, rule, ports, deny };
  target = await world.addHost({ security_groups: [group] });
  sender = await world.addHost();
});

afterAll(async () => {
  observer?.close();
  await world?.stop();
});

test('a switch port arrives in the same transaction as its default deny', () => {
  expect(observer.table('Logical_Switch_Port').size).toBe(2);
  expect(unguarded).toEqual([]);
});

test('add_ports rewrites every affected ACL in one transaction, and no other row', async () => {
  const { member } = world;
  const { security_groups } = await member.ok('POST', '/v2.0/security-groups', {
    security_groups: Array.from({ length: 20 }, () => ({})),
  });
  await member.ok('POST', '/v2.0/security-group-rules', {
    security_group_rules: security_groups.map(({ id }) =>
      ingress(id, { port_group_id: ids.ports }),
    ),
  });
  await reaches('enforced', member, 'port_group', ids.ports);
  await settledSnapshot();

  const transactions: string[][] = [];
  const record = (changes) => {
    const rows = changes.filter(({ table }) => table !== 'NB_Global');
    if (rows.length > 0) transactions.push(rows.map(({ kind, table }) => `${kind} ${table}`));
  };
  observer.on('update', record);
  await member.changePorts('add_ports', ids.ports, 443);
  await settledSnapshot();
  observer.off('update', record);
  expect(transactions).toEqual([Array(21).fill('modify ACL')]);
});

const DAMAGE: Record<string, () => string[]> = {
  'a widened match': () => ['set', 'ACL', ids.rule, 'match=ip'],
  'a raised priority': () => ['set', 'ACL', ids.rule, 'priority=30000'],
  'an added option': () => ['set', 'ACL', ids.rule, 'options:apply-after-lb=true'],
  'logging turned on': () => [
    'set',
    'ACL',
    ids.rule,
    'log=true',
    'severity=alert',
    'name=x',
    'meter=m',
  ],
  'an added label': () => ['set', 'ACL', ids.rule, 'label=7'],
  'a parent given to a port': () => [
    'set',
    'Logical_Switch_Port',
    target.id,
    `parent_name="${sender.id}"`,
    'tag=5',
  ],
  'a rubbed-out mark': () => ['clear', 'ACL', ids.rule, 'external_ids'],
  'a removed ACL': () => ['remove', 'Port_Group', ids.group, 'acls', ids.rule],
  'a deleted default deny': () => ['destroy', 'Port_Group', ids.deny],
  'a port taken out of the default deny': () => [
    'remove',
    'Port_Group',
    ids.deny,
    'ports',
    target.id,
  ],
  'a port added to a group': () => ['add', 'Port_Group', ids.group, 'ports', sender.id],
  'a cleared pin': () => ['clear', 'Logical_Switch_Port', target.id, 'port_security'],
  'a deleted port': () => ['lsp-del', target.id],
  'a deleted switch': () => ['ls-del', world.network.id],
  'an added address': () => [
    'add',
    'Address_Set',
    `sg_${ids.group.replaceAll('-', '_')}_ip4`,
    'addresses',
    '0.0.0.0/0',
  ],
};

test.each(Object.keys(DAMAGE))('repairs %s', async (name) => {
  const before = await settledSnapshot();
  const sequence = async () => Number(await nbctl('get', 'NB_Global', '.', 'nb_cfg'));
  const sequenceBefore = await sequence();
  await nbctl(...DAMAGE[name]!());
  await expect.poll(sequence).toBeGreaterThan(sequenceBefore);
  expect(await settledSnapshot()).toEqual(before);
});

test('repairs a tier, which only newer releases of OVN have', async () => {
  const { lab } = world;
  const schema = JSON.parse(await lab.run('ovsdb-client', 'get-schema', lab.northbound));
  schema.tables.ACL.columns.tier ??= { type: 'integer' };
  const file = join(lab.dir, 'with-tier.ovsschema');
  await writeFile(file, JSON.stringify({ ...schema, cksum: undefined }));
  await lab.run('ovsdb-client', 'convert', lab.northbound, file);

  const [table, where] = ['ACL', [['_uuid', '==', ['uuid', ids.rule]]]];
  const transact = async (operation: object) => {
    const request = JSON.stringify(['OVN_Northbound', { table, where, ...operation }]);
    return JSON.parse(await lab.run('ovsdb-client', 'transact', lab.northbound, request))[0];
  };
  expect(await transact({ op: 'update', row: { tier: 1 } })).toEqual({ count: 1 });
  await expect
    .poll(() => transact({ op: 'select', columns: ['tier'] }))
    .toEqual({ rows: [{ tier: 0 }] });
  await becomes('enforced');
  expect(await portsReached(sender.guest, target.v4, [22, 80])).toEqual([80]);
  await expect.poll(() => observer.ready).toBe(true);
});

test('rebuilds a wiped northbound database', async () => {
  const before = await settledSnapshot();
  await world.lab.wipeNorthbound();
  await expect.poll(() => aclsOf(world.lab, ids.rule)).toHaveLength(1);
  await expect.poll(() => observer.ready && snapshot()).toEqual(before);
  await becomes('enforced');
  expect(await portsReached(sender.guest, target.v4, [22, 80])).toEqual([80]);
});

test('leaves foreign rows alone, and removes all of its own', async () => {
  const { member } = world;
  await nbctl('ls-add', 'theirs', '--', 'lsp-add', 'theirs', 'their-port');
  await nbctl('pg-add', 'their_group', 'their-port');
  await nbctl('acl-add', 'their_group', 'to-lport', '2000', 'ip', 'drop');
  await nbctl('create', 'Address_Set', 'name=their_set', 'addresses=10.9.9.9');
  const before = await settledSnapshot();

  const network = await member.createNetwork('192.0.2.0/24');
  const group = await member.create('security_group');
  const addresses = await member.create('address_group', { addresses: ['192.0.2.1/32'] });
  const referring = await member.addRule(ids.group, { remote_group_id: group.id });
  const port = await member.create('port', { network_id: network.id, security_groups: [group.id] });
  await reaches('applied', member, 'interface', port.id);
  await nbctl('lsp-add', network.id, 'their-guest');

  await member.delete('port', port.id);
  await member.delete('security_group', group.id);
  await member.delete('address_group', addresses.id);
  await member.delete('network', network.id);
  await settledSnapshot();
  expect(await aclsOf(world.lab, referring.id)).toEqual([]);
  expect(await nbctl('lsp-list', network.id)).toMatch(/^\S+ \(their-guest\)\s*$/);

  await nbctl('lsp-del', 'their-guest');
  await expect.poll(snapshot).toEqual(before);
});

test.each([
  ['our switch', () => world.network.id],
  ['our member set', () => ids.group],
])('a foreign ACL on %s stays, and the status says failed', async (_, parent) => {
  const acl = [parent(), 'to-lport', '2000', 'tcp.dst == 22'];
  const { v4 } = await world.addHost({ security_groups: [ids.group] });
  await nbctl('--wait=hv', 'acl-add', ...acl, 'allow-related');
  await becomes('failed');
  expect(await portsReached(sender.guest, v4, [22])).toEqual([22]);
  expect((await world.member.status('security_group', ids.group)).reason).toMatch(/did not write/);

  await nbctl('acl-del', ...acl);
  await becomes('enforced');
  expect(await portsReached(sender.guest, v4, [22])).toEqual([]);
});

test('a foreign row with one of our names fails that object, and holds up no other', async () => {
  await nbctl(
    ...['--', 'remove', 'Logical_Switch', world.network.id, 'ports', sender.id],
    ...['--', '--id=@impostor', 'create', 'Logical_Switch_Port', `name="${sender.id}"`],
    ...['--', 'add', 'Logical_Switch', 'theirs', 'ports', '@impostor'],
  );
  await reaches('failed', world.member, 'interface', sender.id);
  await world.member.addRule(ids.group, range(23));
  await becomes('enforced');

  await nbctl('lsp-del', sender.id);
  await reaches('enforced', world.member, 'interface', sender.id);
  expect(await portsReached(sender.guest, target.v4, [22, 23])).toEqual([23]);
});

test('a deleted rule admits nothing even while a foreign group keeps its ACL alive', async () => {
  // With a remote of its own, it has an ACL of its own.
  const remote_ip_prefix = '10.0.0.0/8';
  const rule = await world.member.addRule(ids.group, { ...range(24), remote_ip_prefix });
  await becomes('enforced');
  await nbctl('add', 'Logical_Switch', 'theirs', 'acls', rule.id);
  await world.member.delete('security_group_rule', rule.id);
  await becomes('enforced');
  expect(await aclsOf(world.lab, rule.id)).toEqual(['0']);
  expect(await portsReached(sender.guest, target.v4, [23, 24])).toEqual([23]);
});
