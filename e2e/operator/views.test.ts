import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';

import { prefilledForm } from '@/lib/policy/rule-form/prefill';

import { type Client, type Json, outcome } from '../support/client';
import {
  addPolicy,
  allow,
  deletePolicies,
  deny,
  pass,
  quarantinePath,
} from '../support/operator-policies';
import { startTestServer, type TestServer } from '../support/server';

const tcp = (min: number, max = min) => ({
  protocol: 'tcp',
  port_range_min: min,
  port_range_max: max,
});
const STRANGER = '203.0.113.9';

let server: TestServer;
let admin: Client, member: Client, other: Client;
let web: Json, hostile: Json, guest: Json, peer: Json, open: Json, bare: Json;

beforeAll(async () => {
  server = await startTestServer();
  admin = server.admin;
  [member, other] = [await admin.addAccount(), await admin.addAccount()];
  const network = await member.createNetwork('10.0.0.0/24');
  web = await member.create('security_group', { name: 'web' });
  for (const rule of [tcp(20, 25), { ...tcp(5432), remote_group_id: web.id }])
    await member.create('security_group_rule', {
      security_group_id: web.id,
      direction: 'ingress',
      ...rule,
    });
  const addPort = (name: string, attributes: object) =>
    member.create('port', { name, network_id: network.id, ...attributes });
  guest = await addPort('guest', { security_groups: [web.id] });
  peer = await addPort('peer', { security_groups: [web.id] });
  open = await addPort('open', { port_security_enabled: false, security_groups: [] });
  bare = await addPort('bare', { security_groups: [] });
  hostile = await admin.create('address_group', {
    name: 'hostile',
    addresses: ['198.51.100.0/24'],
  });
});
afterEach(async () => {
  await deletePolicies(admin);
  await admin.ok('DELETE', quarantinePath(peer.id));
});
afterAll(() => server?.stop());

const addBaseline = () =>
  addPolicy(
    admin,
    [
      deny({ remote_address_group_id: hostile.id }),
      allow({ ...tcp(9100), remote_ip_prefix: '10.9.0.0/24' }),
      pass({ ...tcp(22), remote_ip_prefix: '10.0.0.0/8' }),
      deny(tcp(22)),
    ],
    { name: 'baseline' },
  );

const explain = (port: Json, question: object) =>
  member.ok('POST', '/api/v1/explain', {
    port_id: port.id,
    direction: 'ingress',
    protocol: 'tcp',
    trace: false,
    ...question,
  });
const get = (path: string, query: Record<string, string>, client = member) =>
  client.ok('GET', `/api/v1/${path}?${new URLSearchParams(query)}`);

/** Remote, protocol, ports, policy and exceptions. */
async function coverage(kind: string, id: string): Promise<string[]> {
  const url = `${member.url}/api/v1/coverage?kind=${kind}&id=${id}&direction=ingress`;
  const response = await fetch(url, { headers: { 'x-auth-token': member.token! } });
  const lines = (await response.text())
    .trim()
    .split('\r\n')
    .slice(1)
    .map((line) => line.split(','));
  return lines
    .filter((cells) => cells[2] === 'IPv4')
    .map((cells) =>
      [1, 5, 6, 7, -3, -1]
        .map((at) => cells.at(at))
        .filter(Boolean)
        .join(' '),
    );
}

test('Explain names the deciding policy, whatever filters the interface', async () => {
  const policy = await addBaseline();
  for (const port of [guest, open, bare]) {
    const { summary, checks } = await explain(port, { remote_ip: STRANGER, port: 22 });
    expect(summary).toContain('by operator policy baseline');
    expect(checks[0]).toMatchObject({
      reason: 'operator_deny',
      suggested_rule: null,
      rules: [{ operator_policy_id: policy.id, text: 'Deny TCP 22 from anywhere over IPv4' }],
    });
    expect((await explain(port, { remote_ip: '10.9.0.7', port: 9100 })).rule_ids).toEqual([
      policy.rules[1].id,
    ]);
  }
  const passed = await explain(guest, { remote_ip: '10.1.1.1', port: 22 });
  expect(passed.checks[0]).toMatchObject({
    reason: 'rule',
    passed_by: { text: 'Pass TCP 22 from 10.0.0.0/8' },
  });
});

test('a quarantine shows at both ends, and takes the address out of its groups', async () => {
  const question = { remote_port_id: peer.id, port: 5432 };
  expect((await explain(guest, question)).verdict).toBe('allow');
  await admin.ok('PUT', quarantinePath(peer.id), { reason: 'It scans', allow: '10.9.0.7' });
  const { checks } = await explain(guest, question);
  expect(checks).toMatchObject([
    { reason: 'quarantine', message: expect.stringContaining('It scans') },
    { reason: 'no_rule', suggested_rule: null },
  ]);
  expect((await explain(peer, { remote_ip: '10.9.0.7', port: 1 })).checks[0].reason).toBe(
    'forensic_source',
  );
  expect(await coverage('interface', peer.id)).toEqual(['10.9.0.7/32 any quarantine']);
  const { interfaces } = await get('who-can-reach', { ports: '23', source: STRANGER });
  expect(interfaces.map(({ name }) => name)).toEqual(['open', 'guest']);
});

test('coverage lists only what passes, and names a block list', async () => {
  await addBaseline();
  expect(await coverage('security_group', web.id)).toEqual([
    'Anywhere tcp 20 21 address group hostile',
    'Anywhere tcp 23 25 address group hostile',
    '10.0.0.0/8 tcp 22 22',
    '10.9.0.0/24 tcp 9100 9100 baseline',
    'group web tcp 5432 5432',
  ]);
  expect(await coverage('interface', bare.id)).toEqual(['10.9.0.0/24 tcp 9100 9100 baseline']);
  const unfiltered = await coverage('interface', open.id);
  expect(unfiltered.filter((line) => /^Anywhere (tcp|any)/.test(line))).toEqual([
    'Anywhere tcp 1 21 address group hostile',
    'Anywhere tcp 23 65535 address group hostile',
  ]);
});

test('who can reach and the matrix count the policies', async () => {
  const policy = await addBaseline();
  expect(await get('who-can-reach', { ports: '22/tcp', source: STRANGER })).toEqual({
    sources: [],
    interfaces: [],
  });
  const monitoring = await get('who-can-reach', { ports: '9100/tcp', source: '10.9.0.7' });
  expect(monitoring.sources).toMatchObject([
    { prefix: '10.9.0.0/24', rules: [{ operator_policy_id: policy.id }] },
  ]);
  expect(monitoring.interfaces.map(({ name, open_to_all }) => `${name} ${open_to_all}`)).toEqual([
    'open true',
    'bare false',
    'guest false',
    'peer false',
  ]);

  const { cells, rules } = await get('reachability', { from: 'internet', to: web.id });
  expect(cells.find(({ from, to }) => from === 'internet' && to === web.id)).toMatchObject({
    all: null,
    some: { text: 'TCP 20-21, 23-25' },
  });
  expect(rules.ingress.map(({ text }) => text)).toContain('Deny TCP 22 from anywhere over IPv4');
});

test("another project's members in a deny make an answer unknown, and tell nothing", async () => {
  const theirs = await other.create('security_group', { name: 'theirs' });
  const network = await other.createNetwork('10.7.0.0/24');
  const { fixed_ips } = await other.create('port', {
    network_id: network.id,
    security_groups: [theirs.id],
  });
  await addPolicy(admin, [deny({ remote_group_id: theirs.id })]);
  for (const source of [fixed_ips[0].ip_address, STRANGER]) {
    expect((await explain(guest, { remote_ip: source, port: 22 })).verdict).toBe('unknown');
    expect((await explain(guest, { remote_ip: source, port: 80 })).verdict).toBe('drop');
    const { sources } = await get('who-can-reach', { ports: '22/tcp', source });
    expect(new Set(sources.flatMap(({ rules }) => rules.map((rule) => rule.source_match)))).toEqual(
      new Set(['unknown']),
    );
  }
  expect(await coverage('security_group', web.id)).toContain(
    "Anywhere tcp 20 25 another project's group",
  );
});

test('the editor learns what a typed rule would lose', async () => {
  await addBaseline();
  const ask = (fields: object) => ({
    security_group_id: web.id,
    form: JSON.stringify({ ...prefilledForm(''), protocol: 'tcp', remote: null, ...fields }),
  });
  const overriding = async (fields: object) => (await get('overrides', ask(fields))).overriding;
  expect(await overriding({ ports: '80, 443', addresses: '198.51.100.7' })).toMatchObject({
    extent: 'denied',
    notes: [{ policy: { name: 'baseline' }, text: 'denies TCP 80, 443' }],
  });
  expect(await overriding({ ports: '22', remote: { kind: 'group', id: web.id } })).toBeNull();
  const hidden = await other.create('address_group', {
    name: 'hidden',
    addresses: [`${STRANGER}/32`],
  });
  for (const [query, status] of [
    [ask({ ports: '22', remote: { kind: 'address-group', id: hidden.id } }), 404],
    [{ security_group_id: web.id, form: '{' }, 400],
  ] as const)
    expect(
      outcome(await member.call('GET', `/api/v1/overrides?${new URLSearchParams(query)}`)),
    ).toContain(String(status));
});

test("a member is told of an overridden rule, and only an operator of a policy's own faults", async () => {
  await addPolicy(
    admin,
    [
      deny(tcp(1, 1024)),
      allow(tcp(443)),
      allow(tcp(6379)),
      deny({ remote_address_group_id: hostile.id }),
    ],
    { name: 'strict' },
  );
  const titles = async (client: Client) =>
    (await get('findings', {}, client)).findings.map(
      ({ title, subject }) => `${subject.name}: ${title}`,
    );
  expect(await titles(member)).toEqual(['web: A rule is overridden by operator policy strict']);
  const all = await titles(admin);
  expect(all.filter((title) => /^(strict|hostile)/.test(title))).toEqual([
    'strict: Port 6379 (redis) is open to the internet',
    'strict: An operator rule is never reached',
  ]);
});

test('a rule is not offered for deletion because its remote is in quarantine', async () => {
  const clients = await member.create('security_group', { name: 'clients' });
  await member.addRule(web.id, { ...tcp(8443), remote_group_id: clients.id });
  const { id } = await member.create('port', {
    network_id: guest.network_id,
    security_groups: [clients.id],
  });
  await admin.ok('PUT', quarantinePath(id), { reason: 'It scans' });
  const { findings } = await member.ok('GET', '/api/v1/findings');
  expect(findings.map(({ kind }: Json) => kind)).not.toContain('matches_nothing');
});
