import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';

import { examine } from '@/lib/doctor/examine';

import { connectAgent } from '../hosts/scripted-agent';
import { spawnCli } from '../support/cli';
import { range } from '../support/client';
import { enrolHost, eventually } from '../support/hosts';
import { DATABASES, ovnOf, startTestServer, type TestServer } from '../support/server';
import { reaches, startWorld, type World } from '../support/world';
import { scrape } from './scrape';

/** The metric, and what doctor has from the server. The test database's durability is beside the point. */
function tells(server: TestServer, trouble: RegExp | undefined) {
  return eventually(async () => {
    const { portcullis_enforcement_problem: problem } = await scrape(server.url);
    const checks = await examine({ ...server.runtime.settings, ovn: undefined }, 2000);
    const lines = checks
      .filter(({ check }) => check === 'status')
      .map(({ state, finding }) => `${state}: ${finding}`);
    expect([problem, lines]).toEqual(trouble ? [1, [expect.stringMatching(trouble)]] : [0, []]);
  });
}

describe('on OVN', () => {
  let world: World;
  let group: string;
  beforeAll(async () => {
    world = await startWorld({ database: 'embedded' });
    group = (await world.member.create('security_group')).id;
    await world.addHost({ security_groups: [group] });
  });
  afterAll(() => world?.stop());

  test('a group that a foreign ACL may overrule is told, and fails the command', async () => {
    const { lab, member, network, server } = world;
    const flags = [
      '--data',
      server.runtime.settings.dataDir,
      '--ovn-nb',
      lab.northbound,
      '--ovn-sb',
      lab.southbound,
    ];
    const doctor = () => spawnCli(['doctor', ...flags], {}).exited;
    await tells(server, undefined);

    await lab.nbctl('acl-add', network.id, 'to-lport', '2000', 'tcp.dst == 22', 'allow-related');
    await reaches('failed', member, 'security_group', group);
    await tells(server, /^fault: Objects that have failed/);
    expect(await doctor()).toMatchObject({
      code: 1,
      output: expect.stringContaining(`security_group:${group}: ACL`),
    });

    await lab.nbctl('acl-del', network.id, 'to-lport', '2000', 'tcp.dst == 22');
    await tells(server, undefined);
    expect(await doctor()).toMatchObject({ code: 0 });
  });

  test('so is a change that waits for a chassis that has left', async () => {
    const { lab, member, server } = world;
    await lab.hypervisor().exitController();
    await member.addRule(group, range(22));
    await tells(server, new RegExp(`^fault: Objects that wait.*${group}`));
    await lab.startDaemon('controller');
    await tells(server, undefined);
  });
});

test.each(DATABASES)(
  "an agent's failure and silence, and a failed binding, are told on %s",
  async (database) => {
    const server = await startTestServer({ database });
    onTestFinished(server.stop);
    const { admin } = server;
    const network = await admin.createNetwork('10.9.0.0/24');
    const host = await enrolHost(admin, 'compute-1', { 'br-vms': network.id });
    const placed = { network_id: network.id, 'binding:host_id': host.name };
    const port = await admin.create('port', placed);
    const agent = await connectAgent(server.url, host.token);
    await agent.confirm('failed');
    await tells(server, /^fault: Objects that have failed.*compute-1 cannot enforce/);
    await agent.confirm();
    await tells(server, undefined);
    await agent.hangUp();
    await tells(server, /^fault: Objects that wait.*compute-1 is not reporting/);

    await admin.delete('port', port.id);
    const direct = await admin.create('port', { ...placed, 'binding:vnic_type': 'direct' });
    await tells(
      server,
      new RegExp(`^fault: Objects that have failed: 1. interface:${direct.id}: No driver`),
    );
  },
);

test('with a standby, both servers tell', async () => {
  const { lab, server, member, network, addHost, stop } = await startWorld();
  const standby = await startTestServer({
    databaseUrl: server.runtime.settings.databaseUrl,
    ovn: ovnOf(lab),
  });
  onTestFinished(() => standby.stop().then(stop));
  const { id } = await addHost();
  await tells(standby, undefined);
  await lab.nbctl('acl-add', network.id, 'to-lport', '2000', 'tcp.dst == 22', 'allow-related');
  await reaches('failed', member, 'interface', id);
  for (const each of [server, standby]) await tells(each, /^fault: Objects that have failed/);
});
