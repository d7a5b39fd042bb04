import { randomUUID } from 'node:crypto';

import { afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';

import { openHost } from '@/lib/agent';
import { startLab } from '@/lib/lab';

import { connectAgent } from '../hosts/scripted-agent';
import { type Client, type Json, range } from '../support/client';
import { BRIDGE, enrolHost } from '../support/hosts';
import {
  addPolicy,
  allow,
  changePolicy,
  deletePolicies,
  deny,
  quarantinePath,
} from '../support/operator-policies';
import { pings, plugIn, portsReached } from '../support/packets';
import { startTestServer, type TestServer } from '../support/server';
import { reaches } from '../support/world';

let server: TestServer;
let admin: Client;

beforeAll(async () => {
  server = await startTestServer();
  ({ admin } = server);
  return () => server.stop();
});

afterEach(() => deletePolicies(admin));

const tcp = (port: number) => ({ protocol: 'tcp', ...range(port) });

/** A project with one interface that admits everything, on a host whose agent confirms only when told. */
async function addSite(capabilities?: string[]) {
  const member = await admin.addAccount();
  const { id: network_id } = await member.createNetwork('10.0.0.0/24');
  const host = await enrolHost(admin, `host-${randomUUID().slice(0, 8)}`, { [BRIDGE]: network_id });
  const group = await member.create('security_group');
  await member.addRule(group.id, { protocol: null });
  const port = await admin.create('port', {
    network_id,
    'binding:host_id': host.name,
    security_groups: [group.id],
  });
  const agent = await connectAgent(server.url, host.token, undefined, capabilities);
  onTestFinished(async () => void (await agent.hangUp()));
  await agent.confirm();
  return { member, host, group, port, agent, scope: { project_id: member.projectId } };
}

const statesOf = (...subjects: [string, Json][]) =>
  Promise.all(subjects.map(async ([kind, { id }]) => (await admin.status(kind, id)).state));

test('a policy and what it names read enforced only once the agent has confirmed', async () => {
  const { agent, port, group, scope } = await addSite();
  const addresses = Array.from(
    { length: 3000 },
    (_, at) => `172.16.${at >> 7}.${(at & 127) * 2}/32`,
  );
  const list = await admin.create('address_group', { addresses });
  const ports = await admin.create('port_group', { ports: [range(22)] });
  const policy = await addPolicy(
    admin,
    [deny({ protocol: 'tcp', port_group_id: ports.id, remote_address_group_id: list.id })],
    scope,
  );
  const states = () =>
    statesOf(
      ['operator_policy', policy],
      ['address_group', list],
      ['port_group', ports],
      ['interface', port],
      ['security_group', group],
    );
  const confirmed = async () => {
    const message = await agent.news();
    expect(await states()).toEqual(Array(5).fill('applied'));
    await agent.confirm();
    expect(await states()).toEqual(Array(5).fill('enforced'));
    return JSON.stringify(message);
  };
  expect(await confirmed()).not.toMatch(
    new RegExp([policy, list, ports].map(({ id }) => id).join('|')),
  );

  await admin.ok('PUT', `/v2.0/address-groups/${list.id}/add_addresses`, {
    addresses: ['203.0.113.7/32'],
  });
  const change = await confirmed();
  expect(change).toContain('203.0.113.7/32');
  expect(change.length).toBeLessThan(500);

  await changePolicy(admin, policy, { project_id: (await admin.addAccount()).projectId });
  await agent.news();
  expect(await admin.status('operator_policy', policy.id)).toMatchObject({
    state: 'applied',
    lagging: [expect.stringMatching(/^host-/)],
  });
  expect(await statesOf(['interface', port])).toEqual(['applied']);
  await agent.confirm();
  expect((await admin.status('operator_policy', policy.id)).lagging).toEqual([]);
});

test('an agent that knows no operator rules is named, and is sent the groups less what is denied', async () => {
  const { agent, host, member, port, scope } = await addSite([]);
  const lab = await startLab({ ovn: false });
  const local = openHost({ stateDir: `${lab.dir}/agent`, runDir: lab.dir });
  onTestFinished(async () => {
    await local.close();
    await lab.stop();
  });
  await lab.addBridge(BRIDGE);
  const outside = {
    name: 'outside',
    interfaceId: 'outside',
    mac: '02:00:00:00:00:99',
    addresses: ['10.0.0.99/24'],
    bridge: BRIDGE,
  };
  const [outsider] = await Promise.all([lab.addGuest(outside), plugIn(lab, port, BRIDGE)]);
  const [{ ip_address }] = port.fixed_ips;
  const reached = async () => {
    const message = await agent.news();
    expect(JSON.stringify(message)).not.toMatch(/operator|shared|versions/);
    const objects = [...agent.objects.values()].map(({ name, bridge, port, guard }) => ({
      name,
      bridge,
      port,
      guard,
    }));
    await local.replaceManaged({ installation: 'test', generation: message.generation, objects });
    await agent.confirm();
    return portsReached(outsider, ip_address, [22, 23, 80]);
  };

  const near = { remote_ip_prefix: '10.0.0.0/24' };
  const policy = await addPolicy(
    admin,
    [
      allow({ ...tcp(23), ...near }),
      deny(tcp(22)),
      deny(tcp(23)),
      deny({ protocol: 'icmp', port_range_min: 8 }),
    ],
    scope,
  );
  expect([await reached(), await pings(outsider, ip_address)]).toEqual([[23, 80], false]);
  const outdated = { state: 'failed', reason: expect.stringContaining(`${host.name} is too old`) };
  expect(await admin.status('operator_policy', policy.id)).toMatchObject(outdated);
  expect(await member.status('interface', port.id)).toMatchObject(outdated);

  await admin.ok('PUT', quarantinePath(port.id), { reason: 'Test', allow: '10.0.0.99' });
  expect(await reached()).toEqual([]);
  expect(await member.status('interface', port.id)).toMatchObject(outdated);

  await admin.ok('DELETE', quarantinePath(port.id));
  expect(await reached()).toEqual([23, 80]);
  await admin.ok('PUT', quarantinePath(port.id), { reason: 'Test' });
  expect(await reached()).toEqual([]);
  await reaches('enforced', member, 'interface', port.id);
});
