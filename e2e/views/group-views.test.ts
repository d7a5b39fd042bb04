import { afterAll, beforeAll, describe, expect, it } from 'vitest';

import type { Read } from '@/lib/model/context';
import { viewAddressGroups } from '@/lib/views/address-groups';
import { viewPortGroup, viewPortGroups } from '@/lib/views/port-groups';
import type { SearchHit } from '@/lib/views/search';
import { viewSharing } from '@/lib/views/sharing';
import { viewUsage } from '@/lib/views/usage';

import { type Client, type Json, range } from '../support/client';
import { startTestServer, type TestServer } from '../support/server';

let server: TestServer;
let owner: Client;
let guest: Client;
let stranger: Client;
let ports: Json;

function readAs<T>(client: Client, work: (read: Read) => Promise<T>) {
  const role = client === server.admin ? 'admin' : 'member';
  return server.runtime.read({ ...client.account, role }, work);
}

async function find(client: Client, q: string) {
  const { results } = await client.ok('GET', `/api/v1/search?${new URLSearchParams({ q })}`);
  return results.map(({ kind, name }: SearchHit) => `${kind} ${name}`);
}

beforeAll(async () => {
  server = await startTestServer();
  owner = await server.admin.addAccount();
  guest = await server.admin.addAccount();
  stranger = await server.admin.addAccount();

  ports = await owner.create('port_group', { name: '100%', ports: [range([500, 600])] });
  await owner.create('port_group', { name: 'unshared', ports: [range(550)] });
  await owner.share('port_group', ports.id, guest.projectId);
  for (const [client, name] of [
    [owner, 'of-owner'],
    [guest, 'of-guest'],
  ] as const) {
    const group = await client.create('security_group', { name });
    await client.addRule(group.id, { port_group_id: ports.id, remote_ip_prefix: '10.1.0.0/16' });
    await client.addRule(group.id, { protocol: 'icmp', port_range_min: 3, port_range_max: 4 });
  }
  await owner.create('address_group', {
    name: 'sites',
    addresses: ['10.0.0.0/8', '2001:db8::/32'],
  });
  const { id: network_id } = await owner.create('network', { name: 'lan' });
  await owner.create('subnet', { network_id, cidr: '10.1.2.0/24', ip_version: 4 });
  await owner.create('port', { network_id, name: 'vm', fixed_ips: [{ ip_address: '10.1.2.3' }] });
});
afterAll(() => server?.stop());

describe('search', () => {
  it('finds a port inside a range, in what the caller may see', async () => {
    expect(await find(owner, '550')).toEqual([
      'security_group of-owner',
      'port_group 100%',
      'port_group unshared',
    ]);
    expect(await find(guest, '550')).toEqual(['security_group of-guest', 'port_group 100%']);
    expect(await find(stranger, '550')).toEqual([]);
    expect(await find(owner, '601')).toEqual([]);
  });

  it('does not take an ICMP type for a port', async () => {
    expect(await find(owner, '3')).toEqual([]);
  });

  it('finds an address inside a prefix, in what the caller may see', async () => {
    expect(await find(owner, '10.1.2.3')).toEqual([
      'interface vm',
      'security_group of-owner',
      'address_group sites',
      'network lan',
    ]);
    expect(await find(owner, '2001:DB8::1')).toEqual(['address_group sites']);
    expect(await find(guest, '10.1.2.3')).toEqual(['security_group of-guest']);
    expect(await find(server.admin, '10.1.2.3')).toHaveLength(5);
  });

  it('takes odd text as text', async () => {
    expect(await find(owner, '%')).toEqual(['port_group 100%']);
    for (const q of ['', '_', "'; --", '\\']) expect(await find(owner, q)).toEqual([]);
  });
});

describe('a shared group', () => {
  const usageFor = (client: Client) =>
    readAs(client, (read) => viewUsage(read, 'port_group', ports.id));

  it("shows other projects' use as a count to its owner, and in full to an operator", async () => {
    expect(await usageFor(owner)).toMatchObject({
      ruleCount: 2,
      groups: [{ name: 'of-owner' }],
      elsewhere: { rules: 1, projects: 1 },
    });
    expect(await usageFor(server.admin)).toMatchObject({
      ruleCount: 2,
      groups: [{ name: 'of-guest' }, { name: 'of-owner' }],
    });
  });

  it('tells a project that it is shared with nothing of the others', async () => {
    expect(await usageFor(guest)).toMatchObject({
      ruleCount: 1,
      groups: [{ name: 'of-guest' }],
      elsewhere: { rules: 0 },
    });
    expect(await readAs(guest, (read) => viewPortGroup(read, ports.id))).toMatchObject({
      ruleCount: 1,
    });
    expect(await readAs(guest, (read) => viewSharing(read, 'port_group', ports))).toEqual({
      sharedBy: owner.account.projectName,
      shares: [],
    });
  });

  it("is listed as shared, and only an operator has the tab of every project's", async () => {
    const namesIn = async (client: Client, tab: string) =>
      (await readAs(client, (read) => viewPortGroups(read, { tab }))).rows.map(({ name }) => name);
    expect(await namesIn(guest, 'shared')).toEqual(['100%']);
    expect(await namesIn(owner, 'shared')).toEqual([]);
    expect(await namesIn(guest, 'all')).toEqual([]);
    expect(await namesIn(server.admin, 'all')).toEqual(['100%', 'unshared']);
  });
});

it('filters a list within its tab', async () => {
  const totalFor = async (client: Client) =>
    (await readAs(client, (read) => viewAddressGroups(read, { q: '10.9.9.9' }))).total;
  expect([await totalFor(owner), await totalFor(guest)]).toEqual([1, 0]);
});
