import { afterAll, beforeAll, expect, test } from 'vitest';

import type { Client, Json } from '../support/client';
import { startTestServer, type TestServer } from '../support/server';
import { exportAs, groupNamed, importFile } from './support';

let server: TestServer;
beforeAll(async () => void (server = await startTestServer()));
afterAll(() => server.stop());

/** As `openstack security group rule list -f csv` prints ICMP rules. */
function listOf(group: string, ...rows: [id: string, range: string][]) {
  const headings =
    'ID,IP Protocol,Ethertype,IP Range,Port Range,Direction,Remote Security Group,Remote Address Group,Security Group';
  return [
    headings,
    ...rows.map(([id, range]) => `${id},icmp,IPv4,10.0.0.0/8,${range},ingress,,,${group}`),
  ].join('\n');
}

async function icmpOf(client: Client) {
  const rules = await client.list('security_group_rule', 'protocol=icmp');
  return rules.map((rule: Json) => `${rule.port_range_min}/${rule.port_range_max}`).sort();
}

test.each([
  ['', []],
  ['type=3', []],
  ['type=8', ['8/0']],
  ['type=0', ['0/0']],
  ['type=3:code=0', ['3/0']],
  ['type=3:code=any', ['3/null']],
  ['any', ['null/null']],
])("another cloud's ICMP row %j becomes %j", async (range, expected) => {
  const member = await server.admin.addAccount();
  const { report } = await importFile(member, listOf('web', ['r1', range]));
  expect(await icmpOf(member)).toEqual(expected);
  expect(report.filter(({ level }: Json) => level === 'skipped')).toHaveLength(1 - expected.length);
});

test('our own ICMP rules come back from their list exactly, but only for who sees them', async () => {
  const [member, other] = [await server.admin.addAccount(), await server.admin.addAccount()];
  const group = await member.create('security_group', { name: 'web' });
  const rows: [string, string][] = [];
  for (const [type, code] of [
    [null, null],
    [0, null],
    [3, 0],
    [11, null],
    [8, null],
  ]) {
    const icmp = { protocol: 'icmp', port_range_min: type, port_range_max: code };
    const { id } = await member.addRule(group.id, { ...icmp, remote_ip_prefix: '10.0.0.0/8' });
    rows.push([id, type ? `type=${type}` : '']);
  }
  const before = await icmpOf(member);
  await importFile(member, listOf(group.id, ...rows), 'replace=true');
  expect(await icmpOf(member)).toEqual(before);
  await importFile(other, listOf(group.id, ...rows));
  expect(await icmpOf(other)).toEqual(['8/0']);
});

test('our own rule keeps its address group, in a list that lacks the column', async () => {
  const member = await server.admin.addAccount();
  const offices = await member.create('address_group', { addresses: ['192.0.2.0/24'] });
  const group = await member.create('security_group', { name: 'web' });
  const ssh = { port_range_min: 22, port_range_max: 22, remote_address_group_id: offices.id };
  const rule = await member.addRule(group.id, ssh);
  const list = [
    'ID,IP Protocol,Ethertype,IP Range,Port Range,Direction,Remote Security Group,Security Group',
    `${rule.id},tcp,IPv4,0.0.0.0/0,22:22,ingress,,${group.id}`,
  ];
  await importFile(member, list.join('\n'), 'replace=true');
  expect(await member.list('security_group_rule', `security_group_id=${group.id}`)).toEqual([rule]);
});

test("a group whose name starts with #, and a port like a date, outlast the export's CSV", async () => {
  const [member, other] = [await server.admin.addAccount(), await server.admin.addAccount()];
  const group = await member.create('security_group', { name: '#1' });
  const port = { port_range_min: 46032, port_range_max: 46032 };
  await member.addRule(group.id, port);
  await importFile(other, await exportAs(member, 'csv'));
  expect((await groupNamed(other, '#1')).security_group_rules).toContainEqual(
    expect.objectContaining(port),
  );
});
