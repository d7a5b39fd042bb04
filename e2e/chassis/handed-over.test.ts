// What a chassis's agent would have cut, where OVN must do it instead.
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';

import { type Lab, startLab } from '@/lib/lab';

import { layCable } from '../support/cable';
import { range } from '../support/client';
import { agentOf, enrolHost, startAgent } from '../support/hosts';
import { type Postgres, startPostgres } from '../support/postgres';
import { ovnOf, startTestServer } from '../support/server';
import { reaches } from '../support/world';
import { nameOf, openExchanges, type Service } from './exchanges';
import { addGroup, plugPeer } from './stage';

const DOOMED: Service = { protocol: 'udp', family: 4, port: 5000 };
const KEPT: Service = { protocol: 'udp', family: 4, port: 6000 };
const TCP: Service = { protocol: 'tcp', family: 4, port: 5000 };
const PING: Service = { protocol: 'icmp', family: 4 };

let postgres: Postgres;

beforeAll(async () => void (postgres = await startPostgres()));
afterAll(() => postgres?.stop());

const ruleFor = ({ protocol, port }: Service) => ({ protocol, ...(port && range(port)) });

/** A client on one chassis, with connections to a server on the other. */
async function startSite(services: Service[]) {
  const lab: Lab = await startLab({ secondChassis: true });
  const settings = { databaseUrl: await postgres.createMigratedDatabase(), ovn: ovnOf(lab) };
  const servers = [await startTestServer(settings)];
  onTestFinished(async () => {
    for (const each of servers) await each.stop();
    await lab.stop();
  });
  const { admin } = servers[0];
  const { id: network_id } = await admin.createNetwork('10.0.0.0/24');
  const group = await addGroup(admin);
  const rules = await Promise.all(services.map((each) => admin.addRule(group, ruleFor(each))));
  const add = async (place: 'lab' | 'hv2', attributes: object) => {
    const peer = await plugPeer(
      lab,
      await admin.create('port', { network_id, ...attributes }),
      place,
    );
    await reaches('enforced', admin, 'interface', peer.id);
    return peer;
  };
  const client = await add('lab', { port_security_enabled: false });
  const server = await add('hv2', { security_groups: [group] });
  const open = (some: Service[]) => openExchanges(lab, client, server, some);
  return { lab, settings, servers, admin, network_id, group, rules, server, open };
}

test.each(['restarts', 'hands over to another'])(
  'what an agent left uncut is cut by OVN, though the server %s meanwhile',
  async (how) => {
    const { lab, settings, servers, admin, group, rules, open } = await startSite([DOOMED, KEPT]);
    const hv2 = lab.hypervisor('hv2');
    const agent = await startAgent(hv2, servers[0].url, (await enrolHost(admin, 'hv2', {})).token);
    onTestFinished(() => agent.stop());
    await expect.poll(async () => (await agentOf(admin, 'hv2')).state).toBe('live');
    await reaches('enforced', admin, 'security_group', group);
    const streams = await open([DOOMED, KEPT]);
    if (how !== 'restarts') servers.push(await startTestServer(settings));

    await hv2.pauseDaemon('controller');
    await admin.delete('security_group_rule', rules[0].id);
    await reaches('applied', admin, 'security_group', group);
    expect(await lab.nbctl('list', 'Port_Group')).not.toContain('portcullis_cut_');
    await servers.shift()!.stop();
    await agent.stop();
    await hv2.resumeDaemon('controller');
    if (how === 'restarts') servers.push(await startTestServer(settings));

    await servers[0].admin.ok('DELETE', '/api/v1/hosts/hv2');
    await reaches('enforced', servers[0].admin, 'security_group', group);
    expect(await streams.fromServer()).toEqual([nameOf(KEPT)]);
    expect(await lab.nbctl('list', 'NB_Global')).not.toContain('left-to-agents');
  },
);

// While an agent watches, the deny that decides is that of the port's slot.
test.each([
  ['slot-deny-ingress', ['action=allow-related'], 'action=drop'],
  ['allow-dhcpv6-replies', ['action=allow-related', 'match=ip'], 'action=allow-stateless'],
])(
  "what passed under someone else's edit of %s is cut before the repair reads enforced",
  async (purpose, edit, mended) => {
    const { lab, settings, servers, group, open } = await startSite([KEPT]);
    await servers.pop()!.stop();
    const toOvn = await layCable(() => lab.northbound.replace('unix:', ''));
    const ovn = { ...settings.ovn, northbound: `tcp:127.0.0.1:${toOvn.port}` };
    const server = await startTestServer({ ...settings, ovn });
    servers.push(server);
    const toServer = await layCable(() => Number(new URL(server.url).port));
    const { token } = await enrolHost(server.admin, 'hv2');
    const agent = await startAgent(
      lab.hypervisor('hv2'),
      `http://127.0.0.1:${toServer.port}`,
      token,
    );
    onTestFinished(async () => {
      await agent.stop();
      await Promise.all([toOvn.close(), toServer.close()]);
    });
    const status = () => server.admin.status('security_group', group);
    await expect.poll(async () => (await agentOf(server.admin, 'hv2')).state).toBe('live');
    await reaches('enforced', server.admin, 'security_group', group);

    const label = `external_ids:"portcullis:purpose"=${purpose}`;
    const edited = (await lab.nbctl('--bare', '--columns=_uuid', 'find', 'ACL', label)).split(
      /\s+/,
    );
    const onEach = (verb: string, ...values: string[]) =>
      edited.flatMap((id) => ['--', verb, 'ACL', id, ...values]);
    toOvn.silence();
    await lab.nbctl('--wait=hv', ...onEach('set', ...edit));
    const streams = await open([DOOMED, KEPT]);
    toServer.silence();
    toOvn.mend();
    await lab.nbctl(...onEach('wait-until', mended));
    await lab.nbctl('--wait=hv', 'sync');
    await expect.poll(async () => (await status()).reason).toMatch(/the agent on hv2|^Confirmed/);
    expect((await status()).state).toBe('applied');

    toServer.mend();
    await reaches('enforced', server.admin, 'security_group', group);
    expect(await streams.fromServer()).toEqual([nameOf(KEPT)]);
  },
);

test("with no agent, a peer's fragments stop with its last UDP rule", async () => {
  // The TCP rule keeps the switch tracking connections.
  const { admin, group, rules, open } = await startSite([DOOMED, KEPT, TCP]);
  const { security_group_rules: all } = await admin.show('security_group', group);
  const remove = async (some: { id: string }[]) => {
    for (const { id } of some) await admin.delete('security_group_rule', id);
    await reaches('enforced', admin, 'security_group', group);
  };
  const streams = await open([DOOMED, KEPT]);
  await remove([rules[0], ...all.filter(({ direction }) => direction === 'egress')]);
  expect(await streams.fragmentsFromServer()).toContain(nameOf(KEPT));

  await remove([rules[1]]);
  expect(await streams.fragmentsFromServer()).toEqual([]);

  await admin.addRule(group, ruleFor(KEPT));
  await reaches('enforced', admin, 'security_group', group);
  expect(await (await open([KEPT])).fragmentsFromServer()).toEqual([nameOf(KEPT)]);
});

test('with no agent, a move to stateless groups ends exactly the replies that no rule admits', async () => {
  const services = [DOOMED, TCP, PING];
  const { admin, group, network_id, server, open } = await startSite(services);
  // A switch whose last stateful member leaves stops tracking connections altogether.
  await admin.create('port', { network_id, security_groups: [group] });
  const streams = await open(services);
  const stateless = await addGroup(admin, { hasEgress: false });
  await admin.update('security_group', stateless, { stateful: false });
  for (const each of services) await admin.addRule(stateless, ruleFor(each));
  await admin.update('port', server.id, { security_groups: [stateless] });
  await reaches('enforced', admin, 'interface', server.id);
  expect([await streams.fromServer(), await streams.fromClient()]).toEqual([[], streams.all]);

  const allowOut = async (rule: object) => {
    await admin.addRule(stateless, { direction: 'egress', ...rule });
    await reaches('enforced', admin, 'interface', server.id);
  };
  await allowOut({ protocol: 'udp', ...range([32_768, 65_535]) });
  expect(await streams.fromServer()).toEqual([nameOf(DOOMED)]);
  await allowOut({ protocol: null });
  expect(await streams.fromServer()).toEqual(streams.all);
  await open(services);
});
