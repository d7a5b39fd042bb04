import { afterAll, beforeAll, describe, expect, test } from 'vitest';

import { range } from '../support/client';
import { eventually } from '../support/hosts';
import { reaches } from '../support/world';
import { nameOf, openExchanges, type Service } from './exchanges';
import { addGroup, type Peer, type Place, type Stage, startStage } from './stage';

const FAMILIES = [4, 6] as const;
const at = (port: number): Service[] =>
  FAMILIES.flatMap((family) =>
    (['tcp', 'udp'] as const).map((protocol) => ({ protocol, family, port })),
  );
const PINGS = FAMILIES.map((family): Service => ({ protocol: 'icmp', family }));
const [DOOMED, KEPT] = [[...at(5000), ...PINGS], at(6000)];

let stage: Stage;

beforeAll(async () => {
  stage = await startStage();
  await Promise.all([stage.startAgent('lab'), stage.startAgent('hv2')]);
});
afterAll(() => stage?.stop());

const enforced = (kind: string, id: string) => reaches('enforced', stage.member, kind, id);

function allow(group: string, { protocol, family, port }: Service, attributes: object = {}) {
  return stage.member.addRule(group, {
    protocol: protocol === 'icmp' && family === 6 ? 'ipv6-icmp' : protocol,
    ethertype: `IPv${family}`,
    ...(port && range(port)),
    ...attributes,
  });
}

const allowAll = (group: string, services: Service[], attributes?: object) =>
  Promise.all(services.map((service) => allow(group, service, attributes)));

async function join(peer: Peer, ...security_groups: string[]) {
  await stage.member.update('port', peer.id, { security_groups });
  await enforced('interface', peer.id);
}

describe.each<[string, Place, Place]>([
  ['on one chassis', 'lab', 'lab'],
  ['across two chassis', 'lab', 'hv2'],
  ["on an agent's bridge", 'bridge', 'bridge'],
])('%s', (_, clientPlace, serverPlace) => {
  let client: Peer;
  let server: Peer;
  /** It admits all, so that whatever leaves the server is seen. */
  let open: string;
  let kept: string;

  beforeAll(async () => {
    [open, kept] = [await addGroup(stage.member), await addGroup(stage.member)];
    for (const ethertype of ['IPv4', 'IPv6']) {
      await stage.member.addRule(open, { protocol: null, ethertype });
    }
    await allowAll(kept, KEPT);
    client = await stage.addPeer(clientPlace, { security_groups: [open] });
    server = await stage.addPeer(serverPlace, { security_groups: [kept] });
  });

  /** The server speaks first, since OVN cuts by itself once the client does. */
  async function expectCut(doomed: Service[], narrow: () => Promise<unknown>) {
    const exchanges = await openExchanges(stage.lab, client, server, [...doomed, ...KEPT]);
    await narrow();
    expect(await exchanges.fromServer()).toEqual(KEPT.map(nameOf));
    expect(await exchanges.fromServer()).toEqual(KEPT.map(nameOf));
    expect(await exchanges.fromClient()).toEqual(KEPT.map(nameOf));
  }

  async function deleteRules(group: string, rules: { id: string }[]) {
    for (const { id } of rules) await stage.member.delete('security_group_rule', id);
    await enforced('security_group', group);
  }

  test('deleting a rule cuts its connections both ways, and no others', async () => {
    const group = await addGroup(stage.member);
    const rules = await allowAll(group, DOOMED);
    await join(server, kept, group);
    await expectCut(DOOMED, () => deleteRules(group, rules));
  });

  test('leaving a group cuts, and joining it again lets the server go on', async () => {
    const group = await addGroup(stage.member);
    await allowAll(group, DOOMED);
    await join(server, kept, group);
    const exchanges = await openExchanges(stage.lab, client, server, DOOMED);
    await join(server, kept);
    expect(await exchanges.fromServer()).toEqual([]);
    await join(server, kept, group);
    expect(await exchanges.fromServer()).toEqual(exchanges.all);
  });

  test('narrowing a port group cuts', async () => {
    const [group, ports] = [await addGroup(stage.member), [range(5000), range(5001)]];
    const { id } = await stage.member.create('port_group', { name: 'streams', ports });
    const named = { port_range_min: null, port_range_max: null, port_group_id: id };
    await allowAll(group, at(5000), named);
    await join(server, kept, group);
    await expectCut(at(5000), async () => {
      await stage.member.changePorts('remove_ports', id, 5000);
      await enforced('port_group', id);
    });
  });

  test('narrowing an address group cuts', async () => {
    const group = await addGroup(stage.member);
    const addresses = [`${client[4].ip}/32`, `${client[6].ip}/128`];
    const { id } = await stage.member.create('address_group', { addresses });
    await allowAll(group, DOOMED, { remote_address_group_id: id });
    await join(server, kept, group);
    await expectCut(DOOMED, async () => {
      await stage.member.ok('PUT', `/v2.0/address-groups/${id}/remove_addresses`, { addresses });
      await enforced('address_group', id);
    });
  });

  test("the client's leaving a remote group cuts", async () => {
    const [group, trusted] = [await addGroup(stage.member), await addGroup(stage.member)];
    await allowAll(group, DOOMED, { remote_group_id: trusted });
    await join(client, open, trusted);
    await join(server, kept, group);
    await expectCut(DOOMED, async () => {
      await join(client, open);
      await enforced('security_group', group);
    });
  });

  test("deleting the client's egress rule cuts", async () => {
    const group = await addGroup(stage.member, { hasEgress: false });
    await allowAll(group, KEPT, { direction: 'egress' });
    const rules = await allowAll(group, DOOMED, { direction: 'egress' });
    for (const ethertype of ['IPv4', 'IPv6']) {
      await stage.member.addRule(group, { protocol: null, ethertype });
    }
    await Promise.all([join(client, group), join(server, open)]);
    await expectCut(DOOMED, () => deleteRules(group, rules));
    await join(client, open);
  });
});

describe('the status on a chassis with an agent', () => {
  const STREAM: Service = { protocol: 'udp', family: 4, port: 5000 };
  let client: Peer;
  let server: Peer;
  let group: string;

  beforeAll(async () => {
    group = await addGroup(stage.member);
    client = await stage.addPeer('lab', { port_security_enabled: false });
    server = await stage.addPeer('hv2', { security_groups: [group] });
  });

  async function openStream() {
    const rule = await allow(group, STREAM);
    await enforced('security_group', group);
    return { rule, stream: await openExchanges(stage.lab, client, server, [STREAM]) };
  }

  test('an expired rule is enforced only once its stream is cut', async () => {
    const { rule, stream } = await openStream();
    const expires_at = new Date(Date.now() + 1500).toISOString();
    await stage.member.update('security_group_rule', rule.id, { expires_at });
    await eventually(async () =>
      expect(await stage.member.list('security_group_rule', `id=${rule.id}`)).toEqual([]),
    );
    await enforced('security_group', group);
    expect(await stream.fromServer()).toEqual([]);
  });

  test('waits for a stopped agent, which cuts when it returns', async () => {
    const { rule, stream } = await openStream();
    await stage.agents.get('hv2')!.stop();
    await stage.member.delete('security_group_rule', rule.id);
    await eventually(async () =>
      expect(await stage.member.status('security_group', group)).toMatchObject({
        state: 'applied',
        reason: expect.stringContaining('the agent on hv2 is not reporting'),
        lagging: ['hv2'],
      }),
    );
    await stage.startAgent('hv2');
    await enforced('security_group', group);
    expect(await stream.fromServer()).toEqual([]);
  });

  test('cuts only after ovn-controller has the change, or the client could open it again', async () => {
    const { rule, stream } = await openStream();
    await stage.lab.hypervisor('hv2').pauseDaemon('controller');
    await stage.member.delete('security_group_rule', rule.id);
    await reaches('applied', stage.member, 'security_group', group);
    const late = await openExchanges(stage.lab, client, server, [STREAM]);
    await stage.lab.hypervisor('hv2').resumeDaemon('controller');
    await enforced('security_group', group);
    expect([await stream.fromServer(), await late.fromServer()]).toEqual([[], []]);
  });

  test('OVN cuts what an agent was left to cut, if that agent goes first', async () => {
    const { rule, stream } = await openStream();
    const hv2 = stage.lab.hypervisor('hv2');
    await hv2.pauseDaemon('controller');
    await stage.member.delete('security_group_rule', rule.id);
    await reaches('applied', stage.member, 'security_group', group);
    await stage.retireAgent('hv2');
    await hv2.resumeDaemon('controller');
    await enforced('security_group', group);
    const passed = await stream.fromServer();
    await stage.startAgent('hv2');
    expect(passed).toEqual([]);
  });

  test('an agent does not stand for another chassis with the same hostname', async () => {
    const rename = async (hostname: string) => {
      const hv2 = stage.lab.hypervisor('hv2');
      await hv2.vsctl('set', 'Open_vSwitch', '.', `external_ids:hostname=${hostname}`);
      await stage.lab.sbctl('wait-until', 'Chassis', 'hv2', `hostname=${hostname}`);
    };
    await stage.retireAgent('hv2');
    await rename('lab');
    const { rule, stream } = await openStream();
    await stage.member.delete('security_group_rule', rule.id);
    await enforced('security_group', group);
    const passed = await stream.fromServer();
    await rename('hv2');
    await stage.startAgent('hv2');
    expect(passed).toEqual([]);
  });

  test('a change to stateless groups ends the replies that no rule admits', async () => {
    const { stream } = await openStream();
    const stateless = await addGroup(stage.member, { hasEgress: false });
    await stage.member.update('security_group', stateless, { stateful: false });
    await allow(stateless, STREAM);
    await join(server, stateless);
    expect([await stream.fromServer(), await stream.fromClient()]).toEqual([[], stream.all]);
  });

  test('does not wait for an agent whose token is revoked', async () => {
    await stage.agents.get('hv2')!.stop();
    await reaches('applied', stage.member, 'interface', server.id);
    await stage.admin.ok('DELETE', '/api/v1/hosts/hv2/token');
    await enforced('interface', server.id);
  });
});
