import { afterAll, beforeAll, expect, test } from 'vitest';

import { type Client, ingress, type Json, outcome, range } from '../support/client';
import { addPolicy, deny } from '../support/operator-policies';
import { startTestServer, type TestServer } from '../support/server';

let server: TestServer;
let admin: Client, member: Client;

beforeAll(async () => {
  server = await startTestServer();
  admin = server.admin;
  member = await admin.addAccount();
});
afterAll(() => server?.stop());

const replace = (client: Client, { id }: Json, body: unknown, query = '', headers = {}) =>
  client.call('PUT', `/v2.0/address-groups/${id}/replace_addresses?${query}`, body, headers);
const history = async ({ id }: Json): Promise<Json[]> =>
  (await admin.ok('GET', `/api/v1/activity?object=${id}`)).entries;

test('the same set in another order or spelling changes nothing', async () => {
  const list = await member.create('address_group', {
    addresses: ['192.0.2.1/32', '2001:db8::/32'],
  });
  const same = await replace(member, list, {
    addresses: ['2001:DB8:0::/32', '192.0.2.1', '192.0.2.1'],
  });
  expect(same.body.address_group).toEqual(list);
  expect(await history(list)).toHaveLength(1);

  const other = await replace(member, list, { addresses: ['198.51.100.0/24', '192.0.2.1'] });
  expect(other.body.address_group).toMatchObject({
    addresses: ['192.0.2.1/32', '198.51.100.0/24'],
    revision_number: list.revision_number + 1,
  });
  expect((await replace(member, list, { addresses: [] })).body.address_group.addresses).toEqual([]);
});

test('a malformed body, a stale revision and a dry run leave the list as it is', async () => {
  const list = await member.create('address_group', { addresses: ['192.0.2.0/24'] });
  const bodies = [
    '',
    {},
    [],
    { addresses: null },
    { addresses: '' },
    { addresses: [''] },
    { addresses: ['10.1.2.3/8'] },
    { address_group: { addresses: [] } },
  ];
  for (const body of bodies) expect((await replace(member, list, body)).status).toBe(400);
  const empty = { addresses: [] };
  expect((await replace(member, list, empty, '', { 'If-Match': 'revision_number=9' })).status).toBe(
    412,
  );
  expect((await replace(member, list, empty, 'dry_run=maybe')).status).toBe(400);
  expect((await replace(member, list, empty, 'dry_run=true')).body).toHaveProperty('impact');
  expect(await member.show('address_group', list.id)).toEqual(list);
});

test(
  'one changed entry of 50,000 long ones is logged as one, and can be undone',
  { timeout: 120_000 },
  async () => {
    const hex = (number: number) => (0x1000 + number).toString(16);
    const entries = Array.from(
      { length: 50_000 },
      (_, at) => `2001:1db8:1111:2222:3333:4444:${hex(at)}:5555/128`,
    );
    const list = await admin.create('address_group', { addresses: entries });
    await addPolicy(admin, [deny({ ethertype: 'IPv6', remote_address_group_id: list.id })]);

    const next = { addresses: ['203.0.113.0/24', ...entries.slice(1)] };
    expect(outcome(await replace(admin, list, JSON.stringify(next, null, 4)))).toBe('200');
    const [{ id }] = await history(list);
    const { entry } = await admin.ok('GET', `/api/v1/activity/${id}`);
    expect(entry.changes).toMatchObject([
      { before: { addresses: [entries[0]] }, after: { addresses: ['203.0.113.0/24'] } },
    ]);
    await admin.ok('POST', `/api/v1/activity/${id}/undo`);
    expect((await admin.show('address_group', list.id)).addresses.sort().join()).toBe(
      entries.join(),
    );
  },
);

test(
  "a member's rule on a shared block list counts against the project's flows",
  { timeout: 120_000 },
  async () => {
    const addresses = Array.from(
      { length: 20_000 },
      (_, at) => `11.${at >> 7}.${(at & 127) * 2}.0/24`,
    );
    const list = await admin.create('address_group', { addresses });
    await admin.share('address_group', list.id, member.projectId);
    await admin.ok('PUT', `/v2.0/quotas/${member.projectId}`, { quota: { flow: 15_000 } });
    const group = await member.create('security_group');
    const network = await member.createNetwork('10.0.0.0/24');
    await member.create('port', { network_id: network.id, security_groups: [group.id] });
    const rule = ingress(group.id, { ...range(22), remote_address_group_id: list.id });
    expect(outcome(await member.tryCreate('security_group_rule', rule))).toBe('409 OverQuota');
    expect((await replace(member, list, { addresses: [] })).status).toBe(403);
  },
);
