import { afterAll, beforeAll, expect, test, vi } from 'vitest';

import { type Client, type Json, outcome, range } from '../support/client';
import { startTestServer, type TestServer } from '../support/server';

let server: TestServer;
let member: Client;

beforeAll(async () => {
  server = await startTestServer();
  member = await server.admin.addAccount();
});
afterAll(() => server?.stop());

const latest = async (client = member): Promise<Json> =>
  (await client.ok('GET', '/api/v1/activity?limit=1')).entries[0];
const undo = ({ id }: Json, query = '') =>
  member.call('POST', `/api/v1/activity/${id}/undo${query}`);

async function refusalOf(entry: Json) {
  const before = await latest();
  const reply = await undo(entry);
  expect(reply.status).toBe(409);
  expect(await latest()).toEqual(before);
  return reply.body.NeutronError.message;
}

test('an undo is previewed, made once, linked both ways, and can itself be undone', async () => {
  const { id } = await member.create('security_group');
  await member.addRule(id, range(8080));
  const entry = await latest();
  const count = async () => (await member.show('security_group', id)).security_group_rules.length;

  const { impact } = (await undo(entry, '?dry_run=true')).body;
  expect(impact.cases[0].effects[0].text).toBe('Closes TCP 8080 from anywhere (IPv4)');
  expect(await count()).toBe(3);

  const replies = await Promise.all([undo(entry), undo(entry), undo(entry)]);
  expect(replies.map(outcome).sort()).toEqual(['200', '409 Conflict', '409 Conflict']);
  expect(await count()).toBe(2);
  const undone = await latest();
  expect(undone.undoes).toBe(entry.id);
  expect((await member.ok('GET', `/api/v1/activity/${entry.id}`)).entry.undone_by).toBe(undone.id);

  expect((await undo(undone)).body.entry.undoes).toBe(undone.id);
  expect(await count()).toBe(3);
});

test('old ports are never joined to a newer source, but a new description is kept', async () => {
  const group = await member.create('security_group');
  const { id } = await member.addRule(group.id, {
    ...range([1, 999]),
    remote_ip_prefix: '10.0.0.0/8',
  });
  const edit = (changes) => member.update('security_group_rule', id, changes);
  await edit(range(443));
  const narrowing = await latest();
  await edit({ remote_ip_prefix: '0.0.0.0/0' });
  const opening = await latest();
  expect(await refusalOf(narrowing)).toContain('remote ip prefix: 10.0.0.0/8 became 0.0.0.0/0');

  await edit({ description: 'Later' });
  expect([(await undo(opening)).status, (await undo(narrowing)).status]).toEqual([200, 200]);
  expect(await member.show('security_group_rule', id)).toMatchObject({
    ...range([1, 999]),
    remote_ip_prefix: '10.0.0.0/8',
    description: 'Later',
  });
});

test('a group comes back with just its rules, and with those that named it', async () => {
  const group = await member.create('security_group', { name: 'sealed', tags: ['kept'] });
  for (const { id } of group.security_group_rules) await member.delete('security_group_rule', id);
  await member.addRule(group.id, { remote_group_id: group.id, expires_at: '2999-01-01T00:00:00Z' });
  const other = await member.create('security_group');
  await member.addRule(other.id, { remote_group_id: group.id });
  await member.delete('security_group', group.id);

  expect((await undo(await latest())).status).toBe(200);
  const [back] = await member.list('security_group', 'name=sealed');
  expect(back).toMatchObject({
    tags: ['kept'],
    security_group_rules: [{ remote_group_id: back.id, expires_at: '2999-01-01T00:00:00Z' }],
  });
  expect(await member.list('security_group_rule', `remote_group_id=${back.id}`)).toHaveLength(2);
  expect((await undo(await latest())).status).toBe(200);
  expect(await member.list('security_group', 'name=sealed')).toEqual([]);
});

test('a rule stays gone once its time has passed, alone or with its group', async () => {
  const group = await member.create('security_group', { name: 'visitors' });
  const expires_at = new Date(Date.now() + 60_000).toISOString();
  const rule = await member.addRule(group.id, { ...range(22), expires_at });
  await member.addRule(group.id, { ...range(23), expires_at });
  await member.delete('security_group_rule', rule.id);
  const ruleDeleted = await latest();
  await member.delete('security_group', group.id);

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 61_000 });
  try {
    expect((await undo(await latest())).status).toBe(200);
    expect(await refusalOf(ruleDeleted)).toContain('would already have expired');
  } finally {
    vi.useRealTimers();
  }
  const [back] = await member.list('security_group', 'name=visitors');
  expect(back.security_group_rules.map(({ direction }) => direction)).toEqual(['egress', 'egress']);
});

test('what came later is never deleted along with an object', async () => {
  const other = await member.create('security_group');
  const steps = {
    'rules added or changed since': (id) => member.addRule(id),
    'named in a rule': (id) => member.addRule(other.id, { remote_group_id: id }),
    'shared since': (id) => member.share('security_group', id, server.admin.projectId),
    'has since been deleted': (id) => member.delete('security_group', id),
  };
  for (const [reason, step] of Object.entries(steps)) {
    const { id } = await member.create('security_group');
    const entry = await latest();
    await step(id);
    expect(await refusalOf(entry)).toContain(reason);
  }
});

test('a rule does not come back without its port group, nor a port group go while in use', async () => {
  const group = await member.create('security_group');
  const ports = await member.create('port_group', { name: 'ledger', ports: [range(5)] });
  const created = await latest();
  const rule = await member.addRule(group.id, { port_group_id: ports.id });
  expect(outcome(await undo(created))).toBe('409 PortGroupInUse');

  await member.delete('security_group_rule', rule.id);
  const deleted = await latest();
  await member.delete('port_group', ports.id);
  expect(await refusalOf(deleted)).toContain('It needs ledger, which has since been deleted.');
});

test('networks, subnets, shares and tags come back; an interface does not', async () => {
  const network = await member.createNetwork('10.7.0.0/24', 'fd07::/64');
  const port = await member.create('port', { network_id: network.id });
  await member.ok('PUT', `/v2.0/ports/${port.id}/tags/blue`);
  await undo(await latest());
  expect((await member.show('port', port.id)).tags).toEqual([]);
  await member.delete('port', port.id);
  expect(await refusalOf(await latest())).toContain('would have another id');

  await member.update('subnet', network.subnets[0], { dns_nameservers: ['10.7.0.53'] });
  await undo(await latest());
  await member.delete('network', network.id);
  expect((await undo(await latest())).status).toBe(200);
  const [subnet] = await member.list('subnet', 'cidr=10.7.0.0/24');
  expect(subnet.dns_nameservers).toEqual([]);
  expect((await member.show('network', subnet.network_id)).subnets).toHaveLength(2);

  const { id } = await member.create('address_group');
  const share = await member.share('address_group', id, server.admin.projectId);
  await member.delete('rbac_policy', share.id);
  await undo(await latest());
  expect(await member.list('rbac_policy', `object_id=${id}`)).toMatchObject([
    { target_project: server.admin.projectId },
  ]);
  await undo(await latest());
  expect(await member.list('rbac_policy', `object_id=${id}`)).toEqual([]);
});

test('of a long list the log keeps what changed, and an undo takes back just that', async () => {
  const many = Array.from({ length: 9900 }, (_, at) => `10.${at >> 8}.${at & 255}.0/24`);
  const { id } = await member.create('address_group', { addresses: many });
  const edit = async (verb: string, address: string) => {
    await member.ok('PUT', `/v2.0/address-groups/${id}/${verb}_addresses`, {
      addresses: [address],
    });
    return latest();
  };
  const added = await edit('add', '192.0.2.1/32');
  const removed = await edit('remove', many[0]!);
  const again = await edit('add', '192.0.2.2/32');
  await edit('remove', '192.0.2.2/32');

  const stored = await server.runtime.db.activityChange.findMany({
    where: { activity_id: added.id },
  });
  expect(JSON.stringify(stored).length).toBeLessThan(2000);
  const [change] = (await member.ok('GET', `/api/v1/activity/${added.id}`)).entry.changes;
  expect(change.fields).toEqual([{ field: 'addresses', before: null, after: '192.0.2.1/32' }]);
  expect(change.after).toMatchObject({ addresses: ['192.0.2.1/32'], unchanged_entries: 9900 });

  expect(await refusalOf(again)).toContain('addresses: 192.0.2.2/32 removed');
  for (const entry of [added, removed]) expect(outcome(await undo(entry))).toBe('200');
  expect((await member.show('address_group', id)).addresses.sort()).toEqual(many.sort());
});
