import { randomUUID } from 'node:crypto';

import { beforeAll, expect, onTestFinished, test } from 'vitest';

import { startLab } from '@/lib/lab';

import { type Client, ingress, outcome, range } from '../support/client';
import { BRIDGE, enrolHost, eventually } from '../support/hosts';
import { manifestOf } from '../support/manifests';
import { plugIn } from '../support/packets';
import { ovnOf, startTestServer, type TestServer } from '../support/server';
import { reaches } from '../support/world';
import { connectAgent } from './scripted-agent';

const HOST = 'binding:host_id';

/** Writes go to `server`, which also has OVN. Agents connect to `other`, which has none. */
let server: TestServer;
let other: TestServer;
let lab: Awaited<ReturnType<typeof startLab>>;
let admin: Client;
let member: Client;

beforeAll(async () => {
  lab = await startLab();
  server = await startTestServer({ ovn: ovnOf(lab) });
  other = await startTestServer({ databaseUrl: server.runtime.settings.databaseUrl });
  admin = server.admin;
  member = await admin.addAccount();
  return async () => {
    await other.stop();
    await server.stop();
    await lab.stop();
  };
});

async function freshHost() {
  const { id: network_id } = await member.createNetwork('10.0.0.0/24');
  const host = await enrolHost(admin, `host-${randomUUID().slice(0, 8)}`, { [BRIDGE]: network_id });
  return {
    ...host,
    network_id,
    place: (attributes: object = {}) =>
      admin.create('port', { network_id, [HOST]: host.name, ...attributes }),
    async connect(held?) {
      const agent = await connectAgent(other.url, host.token, held);
      onTestFinished(async () => void (await agent.hangUp()));
      return agent;
    },
  };
}

test('only operators see or set the host, and nobody is let off what a host cannot enforce', async () => {
  const { name, network_id, place } = await freshHost();
  const { id } = await place();
  expect((await admin.show('port', id))[HOST]).toBe(name);
  expect(await admin.list('port', `${HOST}=${name}`)).toMatchObject([{ id }]);
  const told = [
    await member.update('port', id, { name: 'vm' }),
    await member.list('port'),
    await member.ok('GET', '/api/v1/activity'),
  ];
  expect(JSON.stringify(told)).not.toContain(name);

  const unmapped = await member.createNetwork('10.1.0.0/24');
  const pair = { ip_address: '10.0.0.99', mac_address: '02:00:00:00:00:01' };
  const base = `/api/v1/hosts/${name}`;
  const attempts = [
    ['403 PolicyNotAuthorized', member.tryUpdate('port', id, { [HOST]: '' })],
    ['403 PolicyNotAuthorized', member.tryCreate('port', { network_id, [HOST]: name })],
    ['403 PolicyNotAuthorized', member.call('GET', `/v2.0/ports?${HOST}=${name}`)],
    [
      '403 PolicyNotAuthorized',
      member.tryUpdate('port', id, { port_security_enabled: false, security_groups: [] }),
    ],
    ['409 NotEnforceable', member.tryUpdate('port', id, { allowed_address_pairs: [pair] })],
    ['409 NotEnforceable', member.tryUpdate('port', id, { fixed_ips: [] })],
    [
      '409 Conflict',
      admin.call('POST', `${base}/mappings`, { network_id: unmapped.id, bridge: BRIDGE }),
    ],
    ['409 HostInUse', admin.call('DELETE', `${base}/mappings/${network_id}`)],
    ['409 HostInUse', admin.call('DELETE', base)],
  ] as const;
  for (const [expected, attempt] of attempts) expect(outcome(await attempt)).toBe(expected);
  const astray = await admin.create('port', { network_id: unmapped.id, [HOST]: name });
  expect(astray['binding:vif_type']).toBe('binding_failed');
});

test('an interface and a manifest cannot pin one MAC on a bridge, and one bad document applies none', async () => {
  const { name: host, place } = await freshHost();
  const port = await place();
  const apply = (...documents: string[]) =>
    admin.call('POST', '/api/v1/apply', {
      host,
      files: [{ name: 'a.yaml', content: documents.join('---\n') }],
    });
  const clash = await apply(manifestOf('vm'), manifestOf('twin', { allowedMac: port.mac_address }));
  expect(clash.body.NeutronError.message).toMatch(
    /^a\.yaml:18: spec\.allowedMac: .* already pinned/,
  );
  expect((await apply('kind: Pod\n')).body.NeutronError.message).toMatch(
    /^a\.yaml:1: kind: must be/,
  );

  for (const result of ['created', 'unchanged']) {
    expect((await apply(manifestOf('vm'))).body.applied).toMatchObject([{ result }]);
  }
  const stolen = await member.tryUpdate('port', port.id, { mac_address: '52:54:00:ab:cd:ef' });
  expect(outcome(stolen)).toBe('409 MacAddressInUse');
});

const oddPorts = (length: number) => Array.from({ length }, (_, at) => range(2 * at + 1));

test('a write that would give an interface more than its host takes is refused', async () => {
  const { place, network_id } = await freshHost();
  const owner = await admin.addAccount();
  const ports = await owner.create('port_group', { ports: oddPorts(640) });
  await owner.share('port_group', ports.id, member.projectId);
  // Neighbours, which one prefix covers until a deletion parts them.
  const addresses = Array.from({ length: 10_000 }, (_, n) => `172.16.${n >> 8}.${n & 255}/32`);
  const sources = await member.create('address_group', { addresses });
  const [full, spare] = [
    await member.create('security_group'),
    await member.create('security_group'),
  ];
  for (const protocol of ['tcp', 'udp']) {
    const named = { port_group_id: ports.id, remote_address_group_id: sources.id };
    await member.addRule(full.id, { protocol, ...named });
  }
  await member.addRule(spare.id, range(22));
  const { id } = await place({ name: 'secret-vm', security_groups: [full.id] });
  // Nothing is asked when a network comes up, so its interfaces count while it is down.
  await member.update('network', network_id, { admin_state_up: false });

  const addPort = () => owner.changePorts('add_ports', ports.id, 5000);
  const byOwner = await addPort();
  const byMember = [
    await member.tryCreate('security_group_rule', ingress(full.id, range(22))),
    await member.tryUpdate('port', id, { security_groups: [full.id, spare.id] }),
  ];
  expect([byOwner, ...byMember].map(outcome)).toEqual(Array(3).fill('409 NotEnforceable'));
  expect(byMember[0]?.body.NeutronError.message).toMatch(/secret-vm.* 200001 addresses/);
  expect(JSON.stringify(byOwner.body)).not.toMatch(new RegExp(`secret-vm|${id}`));

  // Only a host has this limit.
  await member.delete('port', id);
  expect((await addPort()).status).toBe(200);
  await member.delete('security_group', full.id);
});

test("another project's deletion, which parts a remote group's addresses, shuts nobody", async () => {
  const { place, connect } = await freshHost();
  const owner = await admin.addAccount();
  const peers = await owner.create('security_group');
  await owner.share('security_group', peers.id, member.projectId);
  const { id: network_id } = await owner.createNetwork('172.16.0.0/16');
  // Their 512 addresses are one prefix, and every other one is 256.
  const { ports: all } = await owner.ok('POST', '/v2.0/ports', {
    ports: Array.from({ length: 32 }, (_, at) => ({
      network_id,
      security_groups: [peers.id],
      fixed_ips: Array.from({ length: 16 }, (_, n) => 32 * (at >> 1) + 2 * n + (at & 1)).map(
        (n) => ({ ip_address: `172.16.${2 + (n >> 8)}.${n & 255}` }),
      ),
    })),
  });
  const group = await member.create('security_group');
  const ports = await member.create('port_group', { ports: oddPorts(1000) });
  await member.addRule(group.id, { port_group_id: ports.id, remote_group_id: peers.id });
  const { id } = await place({ security_groups: [group.id] });

  for (const port of all.filter((_, at) => at % 2 === 1)) await owner.delete('port', port.id);
  const { guard } = (await connect()).objects.get(id);
  expect(guard.kind).toBe('filter');
  expect(guard.policy.acl.ingress[0].from).toHaveLength(256);
  expect(guard.policy.acl.ingress.flatMap(({ ports }) => ports)).toHaveLength(1000);
});

test('a change is sent to the interfaces that it affects and to no others, with no group in it', async () => {
  const { place, connect, network_id } = await freshHost();
  const ports = await member.create('port_group', { name: 'secret-ports', ports: [range(80)] });
  const offices = await member.create('address_group', { addresses: ['192.0.2.0/24'] });
  const group = () => member.create('security_group', { name: 'secret-group' });
  const [web, db, clients] = [await group(), await group(), await group()];
  await member.addRule(web.id, { port_group_id: ports.id, remote_address_group_id: offices.id });
  const rule = await member.addRule(db.id, { ...range(5432), remote_group_id: clients.id });
  const [a, b] = [
    await place({ security_groups: [web.id] }),
    await place({ security_groups: [db.id] }),
  ];
  const agent = await connect();
  expect(JSON.stringify(agent.opening)).not.toMatch(
    new RegExp(`secret|${ports.id}|${web.id}|port_group`),
  );

  const refreshed = async () => (await agent.news()).objects.map(({ id }) => id);
  const sourcesOfDb = () =>
    agent.objects.get(b.id).guard.policy.acl.ingress.flatMap(({ from }) => from);
  await member.update('security_group', db.id, { description: 'changes no rule' });
  await member.changePorts('add_ports', ports.id, 443);
  expect(await refreshed()).toEqual([a.id]);
  await member.ok('PUT', `/v2.0/address-groups/${offices.id}/add_addresses`, {
    addresses: ['198.51.100.0/24'],
  });
  expect(await refreshed()).toEqual([a.id]);

  const fixed_ips = [{ ip_address: '10.0.0.1' }];
  const onOvn = await member.create('port', {
    network_id,
    fixed_ips,
    security_groups: [clients.id],
  });
  expect([await refreshed(), sourcesOfDb()]).toEqual([[b.id], ['10.0.0.1/32']]);
  await member.delete('port', onOvn.id);
  expect([await refreshed(), sourcesOfDb()]).toEqual([[b.id], []]);
  await member.update('security_group_rule', rule.id, {
    remote_group_id: null,
    remote_ip_prefix: null,
  });
  expect([await refreshed(), sourcesOfDb()]).toEqual([[b.id], ['0.0.0.0/0']]);
  await member.delete('port', a.id);
  expect(await agent.news()).toMatchObject({ objects: [], removed: [a.id] });
});

test('a group on OVN and on a host is enforced only while both confirm this version', async () => {
  const { id: hostId, name, place, connect, network_id } = await freshHost();
  const group = await member.create('security_group');
  const placed = await place({ security_groups: [group.id] });
  await plugIn(lab, await member.create('port', { network_id, security_groups: [group.id] }));
  const status = () => member.status('security_group', group.id);
  const waiting = { state: 'applied', lagging: [name] };
  await eventually(async () =>
    expect(await status()).toMatchObject({
      state: 'pending',
      confirmed: [lab.chassis],
      lagging: [name],
    }),
  );
  expect(await lab.nbctl('find', 'Logical_Switch_Port', `name="${placed.id}"`)).toBe('');
  expect(await lab.nbctl('--columns=addresses', 'list', 'Address_Set')).toContain(
    `"${placed.fixed_ips[0].ip_address}"`,
  );

  const agent = await connect();
  await agent.confirm();
  await eventually(async () =>
    expect(await status()).toMatchObject({ state: 'enforced', confirmed: [name, lab.chassis] }),
  );

  // Changed and changed back: the agent may be in between, whatever it confirmed before.
  const rule = await member.addRule(group.id, range(22));
  await agent.news();
  await member.delete('security_group_rule', rule.id);
  await eventually(async () => expect(await status()).toMatchObject(waiting));
  await agent.news();
  await agent.confirm('failed');
  await reaches('failed', member, 'security_group', group.id);
  await agent.confirm();
  await reaches('enforced', member, 'security_group', group.id);

  const seen_at = new Date(Date.now() - 16_000);
  await server.runtime.db.agentReport.update({ where: { host_id: hostId }, data: { seen_at } });
  expect(await status()).toMatchObject(waiting);
  await agent.confirm();
  await reaches('enforced', member, 'security_group', group.id);
  await agent.hangUp();
  await eventually(async () => expect(await status()).toMatchObject(waiting));
});

test('a question reaches an agent on another server, and revoking its token ends its stream', async () => {
  const { id, name, token, connect } = await freshHost();
  const agent = await connect();
  await agent.confirm();
  const asking = server.runtime.enforcement.agents.ask(id, { type: 'flows', name: 'vm' });
  await agent.answer((await agent.news()).id, { lines: ['a flow'] });
  expect(await asking).toEqual({ lines: ['a flow'] });

  const stored = [
    await server.runtime.db.host.findMany(),
    await admin.ok('GET', '/api/v1/activity'),
  ];
  expect(JSON.stringify(stored)).not.toContain(token);
  await admin.ok('DELETE', `/api/v1/hosts/${name}/token`);
  expect(await agent.news()).toMatchObject({ type: 'end' });
  await expect(agent.confirm()).rejects.toThrow('revoked');
  await expect(connect()).rejects.toThrow('revoked');
});

test('an agent from another installation, or ahead of the database, is turned away', async () => {
  const { name, connect } = await freshHost();
  const { installation, host, generation } = (await connect()).opening;
  await expect(connect({ installation: 'another', host, generation })).rejects.toThrow(
    'another installation',
  );
  await expect(connect({ installation, host, generation: generation + 1 })).rejects.toThrow(
    'restore',
  );
  expect((await admin.ok('GET', `/api/v1/hosts/${name}`)).host.agent.refusal).toContain(
    '--re-enrol',
  );
});
