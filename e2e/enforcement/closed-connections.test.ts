// A client asks once and the server keeps sending. No chassis here has an agent.
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test, vi } from 'vitest';

import { range } from '../support/client';
import { portsReached } from '../support/packets';
import { type Postgres, startPostgres } from '../support/postgres';
import { ovnOf, startTestServer } from '../support/server';
import { openStreams } from '../support/streams';
import { type Host, reaches, startWorld, type World } from '../support/world';

const DAY = 86_400_000;
const STEP = 300_000;
const EPHEMERAL = { sourcePort: 0 };

let postgres: Postgres;
let databaseUrl: string;
let world: World;

beforeAll(async () => {
  postgres = await startPostgres();
  databaseUrl = await postgres.createMigratedDatabase();
  world = await startWorld({ database: 'postgresql', databaseUrl }, { secondChassis: true });
  const quota = { security_group: -1, security_group_rule: -1 };
  await world.server.admin.ok('PUT', `/v2.0/quotas/${world.member.projectId}`, { quota });
});
afterEach(() => void vi.useRealTimers());
afterAll(async () => {
  await world?.stop();
  await postgres?.stop();
});

const udp = (port: number, more = {}) => ({ protocol: 'udp', ...range(port), ...more });
const cutRows = async () =>
  (await world.lab.nbctl('--bare', '--columns=name', 'list', 'Port_Group')).match(/\w+_cut_\w+/g) ??
  [];

/** A server, a client beside it and one on the other chassis, and a stream that stays allowed. */
async function startSite() {
  const { member, lab } = world;
  const [servers, clients] = [
    await member.create('security_group'),
    await member.create('security_group'),
  ];
  await member.addRule(servers.id, udp(7000));
  const [server, near, far] = [
    await world.addHost({ security_groups: [servers.id] }),
    await world.addHost({ security_groups: [clients.id] }),
    await world.addHost({ security_groups: [clients.id] }, 'hv2'),
  ];
  onTestFinished(async () => {
    for (const { guest, id } of [server, near, far]) {
      await guest.remove();
      await member.delete('port', id);
    }
  });
  const streams = openStreams(lab);
  const enforced = async () => {
    for (const { id } of [servers, clients])
      await reaches('enforced', member, 'security_group', id);
    for (const { id } of [server, near, far]) await reaches('enforced', member, 'interface', id);
  };
  const ask = async (name: string, client: Host, port: number, options = {}, to = server.v4) => {
    await enforced();
    await streams.open(name, [client, server], [to, port], options);
  };
  await ask('kept', far, 7000);
  const carrying = () => enforced().then(() => streams.carrying('kept'));
  return { member, servers, clients, server, near, far, streams, enforced, ask, carrying };
}

test('a deleted rule stops every server that answers through it, and nothing else', async () => {
  const { member, servers, clients, server, near, far, streams, ask, carrying } = await startSite();
  const rules = [
    await member.addRule(servers.id, udp(5000)),
    await member.addRule(servers.id, udp(5000, { ethertype: 'IPv6' })),
    await member.addRule(servers.id, range(22)),
  ];
  const favoured = await world.addHost({ security_groups: [clients.id] }, 'hv2');
  await member.addRule(servers.id, udp(5000, { remote_ip_prefix: `${favoured.v4}/32` }));
  await member.addRule(servers.id, range(80));
  await member.addRule(clients.id, udp(53));

  await ask('near', near, 5000);
  await ask('far', far, 5000);
  await ask('behind NAT', far, 5000, { sourcePort: 2222 });
  await ask('from the same port', far, 5000, { sourcePort: 5000 });
  await ask('from a reserved port', near, 5000, { sourcePort: 900 });
  await ask('IPv6', far, 5000, EPHEMERAL, server.v6);
  await ask('idle TCP', far, 22, { protocol: 'tcp' });
  await ask('favoured', favoured, 5000);
  await ask('other TCP', near, 80, { protocol: 'tcp' });
  await streams.open('its own', [server, far], [far.v4, 53]);
  expect(await carrying()).toHaveLength(11);

  for (const { id } of rules) await member.delete('security_group_rule', id);
  expect(await carrying()).toEqual(['kept', 'favoured', 'other TCP', 'its own']);

  await member.addRule(servers.id, udp(5000));
  await ask('anew', far, 5000);
  expect(await carrying()).not.toContain('idle TCP');
});

test('so does a deleted egress rule of the client, on either chassis', async () => {
  const { member, servers, clients, near, far, ask, carrying } = await startSite();
  await member.addRule(servers.id, udp(5000));
  await member.addRule(clients.id, udp(7000, { direction: 'egress' }));
  await member.addRule(clients.id, range(22));
  await ask('near', near, 5000);
  await ask('far', far, 5000);
  await ask('near, kept', near, 7000);

  for (const { id } of clients.security_group_rules) await member.delete('security_group_rule', id);
  expect(await carrying()).toEqual(['kept', 'near, kept']);
  const stranger = await world.addHost();
  expect(await portsReached(stranger.guest, near.v4, [22, 23])).toEqual([22]);
});

test('so do a port group, an address group and a membership that shrink', async () => {
  const { member, servers, clients, server, near, far, streams, ask, carrying } = await startSite();
  const ports = await member.create('port_group', { ports: [range(5001), range(5002)] });
  const addresses = [`${near.v4}/32`, `${far.v4}/32`];
  const office = await member.create('address_group', { addresses });
  const extra = await member.create('security_group');
  await member.addRule(servers.id, { protocol: 'udp', port_group_id: ports.id });
  await member.addRule(servers.id, udp(5003, { remote_address_group_id: office.id }));
  await member.addRule(extra.id, udp(5004));
  await member.update('port', server.id, { security_groups: [servers.id, extra.id] });
  for (const port of [5001, 5002, 5003, 5004]) await ask(`port ${port}`, far, port);
  await ask('5003, near', near, 5003);

  await member.ok('PUT', `/v2.0/port-groups/${ports.id}/remove_ports`, { ports: [range(5001)] });
  await member.ok('PUT', `/v2.0/address-groups/${office.id}/remove_addresses`, {
    addresses: [addresses[1]],
  });
  await member.update('port', server.id, { security_groups: [servers.id] });
  expect(await carrying()).toEqual(['kept', 'port 5002', '5003, near']);

  // All protocols from a group, as the default group has it, while the server may still call out.
  await member.addRule(servers.id, { protocol: null, remote_group_id: clients.id });
  await member.addRule(extra.id, udp(53));
  await member.update('port', near.id, { security_groups: [clients.id, extra.id] });
  await ask('any port', near, 6000);
  await streams.open('its own', [server, near], [near.v4, 53]);
  await member.update('port', near.id, { security_groups: [extra.id] });
  const left = await carrying();
  expect(left).not.toContain('any port');
  expect(left).toEqual(expect.arrayContaining(['5003, near', 'its own']));
});

test('so does port security, when it is turned on', async () => {
  const { member, servers, server, far, ask, carrying } = await startSite();
  await member.update('port', server.id, { security_groups: [], port_security_enabled: false });
  await expect.poll(() => portsReached(far.guest, server.v4, [1])).toEqual([1]);
  const streams = openStreams(world.lab);
  await streams.open('unfiltered', [far, server], [server.v4, 5000]);
  await streams.open('clock', [far, server], [server.v4, 7001]);

  await member.addRule(servers.id, udp(7001));
  await member.update('port', server.id, {
    security_groups: [servers.id],
    port_security_enabled: true,
  });
  await ask('after', far, 7000);
  expect(await streams.carrying('clock')).toEqual(['clock']);
  expect(await carrying()).toEqual(['kept', 'after']);
});

test('a cut is repaired, known to another server, and lifted when it has done its work', async () => {
  const { member, servers, far, ask, carrying } = await startSite();
  const { lab } = world;
  const rules = [await member.addRule(servers.id, udp(5000))];
  rules.push(await member.addRule(servers.id, range(22)));
  await ask('closed', far, 5000);
  for (const { id } of rules) await member.delete('security_group_rule', id);
  expect(await carrying()).toEqual(['kept']);
  const names = await cutRows();
  expect(names).toHaveLength(2);

  for (const name of names) await lab.nbctl('pg-del', name);
  await expect.poll(cutRows).toHaveLength(2);
  const standby = await startTestServer({ database: 'postgresql', databaseUrl, ovn: ovnOf(lab) });
  onTestFinished(() => standby.stop());
  await reaches('enforced', standby.admin, 'security_group', servers.id);
  expect(await carrying()).toEqual(['kept']);

  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true, now: Date.now() + DAY });
  await expect.poll(cutRows).toHaveLength(1);
  vi.setSystemTime(Date.now() + 6 * DAY);
  await expect.poll(cutRows).toEqual([]);
});

test('a rule that is deleted while the northbound database is lost is cut too', async () => {
  const { member, servers, far, ask, carrying } = await startSite();
  const { lab } = world;
  const rule = await member.addRule(servers.id, udp(5000));
  await ask('closed', far, 5000);

  // Without ovn-northd no chassis hears of the loss, so each keeps its connections.
  await lab.stopDaemon('northd');
  await lab.stopDaemon('nb');
  await member.delete('security_group_rule', rule.id);
  await lab.wipeNorthbound();
  await reaches('applied', member, 'security_group', servers.id);
  await lab.startDaemon('northd');
  expect(await carrying()).toEqual(['kept']);
});

test('members that come and go share their cuts, whenever each joined', async () => {
  const { member, servers, clients, server, far, ask, carrying } = await startSite();
  const security_groups = [servers.id];
  await member.addRule(servers.id, udp(5000, { remote_group_id: servers.id }));
  await member.update('port', far.id, { security_groups });
  await ask('left', far, 5000);
  // Cuts that end apart are not shared, so this starts just after one of their steps.
  const now = Math.ceil(Date.now() / STEP) * STEP + 1;
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true, now });
  const others = await cutRows();
  await member.update('port', far.id, { security_groups: [clients.id] });

  const passing = [];
  for (let round = 0; round < 9; round++) {
    passing.push(await member.create('port', { network_id: world.network.id, security_groups }));
  }
  for (const { id } of passing) {
    await world.addHost({ security_groups });
    await member.delete('port', id);
    await reaches('enforced', member, 'interface', server.id);
  }
  expect((await cutRows()).filter((name) => !others.includes(name)).length).toBeLessThan(6);
  expect(await carrying()).toEqual(['kept']);
});

test('what is too large to cut does not read enforced', async () => {
  const { member, servers, server } = await startSite();
  const addresses = Array.from({ length: 400 }, (_, at) => `2001:db8:${at.toString(16)}::1/128`);
  const spared = await member.create('address_group', { addresses });
  const v6 = { ethertype: 'IPv6' };
  await member.addRule(servers.id, udp(5000, { ...v6, remote_address_group_id: spared.id }));
  const anywhere = await member.addRule(servers.id, udp(5000, v6));
  await reaches('enforced', member, 'security_group', servers.id);

  await member.delete('security_group_rule', anywhere.id);
  const doubt = { state: 'applied', reason: expect.stringMatching(/cannot stop the replies/) };
  await expect.poll(() => member.status('security_group', servers.id)).toMatchObject(doubt);
  await expect.poll(() => member.status('interface', server.id)).toMatchObject(doubt);
});
