import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';

import { nameOf, openExchanges, type Service } from '../chassis/exchanges';
import { addGroup, delivered, type Peer, type Stage, startStage } from '../chassis/stage';
import { newMark, udp } from '../flows/frames';
import { connectAgent } from '../hosts/scripted-agent';
import { type Json, range } from '../support/client';
import { enrolHost, eventually } from '../support/hosts';
import {
  addPolicy,
  allow,
  changePolicy,
  deletePolicies,
  deny,
  pass,
  quarantinePath,
} from '../support/operator-policies';
import { reaches } from '../support/world';
import { lostIn, trafficOf, untilWatched } from '../traffic/support';

const at = (port: number): Service[] => [
  { protocol: 'tcp', family: 4, port },
  { protocol: 'udp', family: 4, port },
  { protocol: 'udp', family: 6, port },
];
const [DOOMED, KEPT] = [at(5000), at(6000)];
const rulesFor = (rule: typeof deny, services: Service[], attributes: object = {}) =>
  services.map(({ protocol, family, port }) =>
    rule({ protocol, ethertype: `IPv${family}`, ...range(port!), ...attributes }),
  );

let stage: Stage;
/** It admits all. */
let open: string;
let server: Peer;
/** One on the server's chassis, and one on the other. */
let clients: Peer[];

beforeAll(async () => {
  stage = await startStage();
  await Promise.all([stage.startAgent('lab'), stage.startAgent('hv2')]);
  open = await addGroup(stage.member);
  for (const ethertype of ['IPv4', 'IPv6'])
    await stage.member.addRule(open, { protocol: null, ethertype });
  const { id: guarded } = await stage.member.create('security_group', { name: 'guarded' });
  server = await stage.addPeer('hv2', { security_groups: [open, guarded] });
  clients = [
    await stage.addPeer('hv2', { security_groups: [open] }),
    await stage.addPeer('lab', { security_groups: [open] }),
  ];
});
afterEach(() => deletePolicies(stage.admin));
afterAll(() => stage?.stop());

const enforced = (kind: string, id: string) => reaches('enforced', stage.admin, kind, id);

async function enforce(rules: object[], attributes: object = {}) {
  const policy = await addPolicy(stage.admin, rules, attributes);
  await enforced('operator_policy', policy.id);
  return policy;
}

/** From both clients. A test lets the server speak first, since OVN cuts by itself once the client does. */
async function connect(to: Peer, services: Service[]) {
  const [near, far] = [
    await openExchanges(stage.lab, clients[0], to, services),
    await openExchanges(stage.lab, clients[1], to, services),
  ];
  return {
    async expectOpen(still: Service[]) {
      const names = still.map(nameOf);
      expect([await near.fromServer(), await far.fromServer()], 'from the server').toEqual([
        names,
        names,
      ]);
      expect([await near.fromClient(), await far.fromClient()], 'from the clients').toEqual([
        names,
        names,
      ]);
    },
  };
}

describe('connections', () => {
  test.each([
    ['at the server', { security_group: 'guarded' }, {}],
    ['at the clients', {}, { direction: 'egress' }],
  ])('a deny %s cuts its own, and new ones work once it is gone', async (_, scope, side) => {
    const held = await connect(server, [...DOOMED, ...KEPT]);
    const policy = await enforce(
      [...rulesFor(pass, KEPT, side), ...rulesFor(deny, [...DOOMED, ...KEPT], side)],
      scope,
    );
    await held.expectOpen(KEPT);
    await changePolicy(stage.admin, policy, { rules: [] });
    await enforced('operator_policy', policy.id);
    await connect(server, DOOMED);
  });

  test.each([
    ['with port security off', { port_security_enabled: false }],
    ['in monitor mode', { enforcement_mode: 'monitor' }],
  ])('a deny cuts %s', async (_, attributes) => {
    const other = await stage.addPeer('hv2', { port_security_enabled: false });
    const isMonitored = 'enforcement_mode' in attributes;
    await stage.admin.update('port', other.id, { port_security_enabled: true, ...attributes });
    await reaches(isMonitored ? 'monitoring' : 'enforced', stage.admin, 'interface', other.id);
    const held = await connect(other, [...DOOMED, ...KEPT]);
    await enforce(rulesFor(deny, DOOMED));
    await held.expectOpen(KEPT);
  });

  test.each([true, false])(
    'an allow keeps them where no group (stateful: %s) does, until it goes',
    async (stateful) => {
      const group = await addGroup(stage.member, { hasEgress: false });
      await stage.member.update('security_group', group, { stateful });
      const other = await stage.addPeer('hv2', { security_groups: [group] });
      const policy = await enforce(rulesFor(allow, [...DOOMED, ...KEPT]));
      const held = await connect(other, [...DOOMED, ...KEPT]);
      await changePolicy(stage.admin, policy, { rules: rulesFor(allow, KEPT) });
      await enforced('operator_policy', policy.id);
      await held.expectOpen(KEPT);
    },
  );

  test('a new entry of a block list cuts, but not before ovn-controller has it', async () => {
    const list = await stage.admin.create('address_group', { addresses: ['203.0.113.0/24'] });
    await enforce([deny({ remote_address_group_id: list.id })]);
    const [near, far] = clients;
    const services = DOOMED.filter(({ family }) => family === 4);
    const spared = await openExchanges(stage.lab, near, server, services);
    const hv2 = stage.lab.hypervisor('hv2');
    await hv2.pauseDaemon('controller');
    await stage.admin.ok('PUT', `/v2.0/address-groups/${list.id}/add_addresses`, {
      addresses: [far[4].ip],
    });
    await reaches('applied', stage.admin, 'address_group', list.id);
    const late = await openExchanges(stage.lab, far, server, services);
    await hv2.resumeDaemon('controller');
    await enforced('address_group', list.id);
    expect([await late.fromServer(), await spared.fromServer()]).toEqual([[], spared.all]);
  });

  test('a quarantine cuts both ways, but for its forensic source', async () => {
    const [near, far] = clients;
    const held = await connect(server, DOOMED);
    const own = [
      await openExchanges(stage.lab, server, near, KEPT),
      await openExchanges(stage.lab, server, far, KEPT),
    ];
    const expert = await stage.addPeer('lab', { security_groups: [open] });
    const session = await openExchanges(stage.lab, expert, server, DOOMED);
    const quarantine = async (terms: object) => {
      await stage.admin.ok('PUT', quarantinePath(server.id), { reason: 'It scans', ...terms });
      await enforced('interface', server.id);
    };

    await quarantine({ allow: [expert[4].ip, expert[6].ip] });
    await held.expectOpen([]);
    for (const each of own)
      expect([await each.fromServer(), await each.fromClient()]).toEqual([[], []]);
    expect([await session.fromServer(), await session.fromClient()]).toEqual([
      session.all,
      session.all,
    ]);

    await quarantine({});
    expect([await session.fromServer(), await session.fromClient()]).toEqual([[], []]);
    await stage.admin.ok('DELETE', quarantinePath(server.id));
    await enforced('interface', server.id);
    await connect(server, DOOMED);
  });

  test('a deny is not enforced while an agent is away, which cuts when it returns', async () => {
    const held = await connect(server, DOOMED);
    await stage.agents.get('hv2')!.stop();
    const { id } = await addPolicy(stage.admin, rulesFor(deny, DOOMED));
    await eventually(async () =>
      expect(await stage.admin.status('operator_policy', id)).toMatchObject({
        state: 'applied',
        reason: expect.stringContaining('the agent on hv2 is not reporting'),
      }),
    );
    await stage.startAgent('hv2');
    await enforced('operator_policy', id);
    await held.expectOpen([]);
  });
});

describe('recorded drops', () => {
  const datagram =
    (from: Peer, to: Peer, port: number, source = 50_000) =>
    (mark: Buffer) =>
      udp({ ...from[4], port: source }, { ...to[4], port }, mark);
  const recordsOf = ({ id }: Peer, filters = {}) =>
    trafficOf(stage.member, { interface_id: id, ...filters });

  test("one ACL's drops go to their own ports, and its losses are laid at no single one", async () => {
    const [near, far] = clients;
    const unwatched = await stage.addPeer('hv2', { port_security_enabled: false });
    const policy = await enforce([deny({ protocol: 'udp', ...range(7000) })]);
    for (const { id } of [server, near]) await untilWatched(stage.member, id);
    const since = new Date().toISOString();
    for (const to of [unwatched, server, near]) {
      expect(await delivered(stage.lab, far, to, { denied: datagram(far, to, 7000) })).toEqual([]);
    }
    const row = {
      verdict: 'dropped',
      remote_ip: far[4].ip,
      connections: 1,
      decided_by: { id: policy.id },
    };
    for (const peer of [server, near]) {
      await eventually(async () =>
        expect(await recordsOf(peer, { port: 7000, since })).toMatchObject({
          traffic: [row],
          gaps: [],
        }),
      );
    }

    // The lab's sockets lose most of a burst, so it takes several to get past the meter.
    const burst = Array.from({ length: 3000 }, () => datagram(far, unwatched, 7000)(newMark()));
    await eventually(async () => {
      await far.wire.send(burst);
      const hv2 = stage.lab.hypervisor('hv2');
      const meters = await hv2.run('ovs-ofctl', '-OOpenFlow15', 'meter-stats', 'br-int');
      expect(meters).toMatch(/^0: packet_count:[1-9]/m);
    });
    for (const peer of [server, near]) {
      await eventually(async () => {
        const { gaps } = await recordsOf(peer, { since });
        expect(gaps).toMatchObject([{ kind: 'lost', is_counted: false }]);
        expect(lostIn(gaps)).toBe(0);
      });
    }
    expect((await recordsOf(far, { since })).gaps).toEqual([]);
    expect((await stage.member.ok('GET', '/api/v1/findings?kind=drift')).findings).toEqual([]);
  });

  test('are seen where every interface is in monitor mode', async () => {
    const filtered = (await stage.member.list('port')).filter(
      (port: Json) => port.port_security_enabled,
    );
    for (const { id } of filtered)
      await stage.admin.update('port', id, { enforcement_mode: 'monitor' });
    const policy = await enforce([deny({ protocol: 'udp', ...range(7001) })]);
    await reaches('monitoring', stage.admin, 'interface', server.id);
    const far = clients[1];
    expect(
      await delivered(stage.lab, far, server, { denied: datagram(far, server, 7001) }),
    ).toEqual([]);
    await eventually(async () =>
      expect((await recordsOf(server, { port: 7001 })).traffic).toMatchObject([
        { verdict: 'dropped', rule_ids: [policy.rules[0].id] },
      ]),
    );
  });
});

test('an agent that knows no operator rules is named, and is asked to cut nothing under them', async () => {
  await stage.admin.update('port', server.id, { enforcement_mode: 'enforce' });
  const { id } = await enforce(rulesFor(allow, KEPT), { security_group: 'guarded' });
  await stage.retireAgent('hv2');
  const { token } = await enrolHost(stage.admin, 'hv2', {});
  const agent = await connectAgent(stage.server.url, token);
  onTestFinished(() => agent.cutOff());
  const identity = { name: 'hv2', hostname: 'hv2', bridge: 'br-int' };
  const chassis = { ...identity, hasCaughtUp: true, generation: 0, plugged: [], done: {} };
  await eventually(async () => {
    await agent.confirm('enforced', { chassis });
    expect(await stage.admin.status('operator_policy', id)).toMatchObject({
      state: 'applied',
      reason: expect.stringContaining('the agent on hv2 is too old'),
    });
  });
  let ordered: Json;
  while (!ordered)
    ordered = (await agent.next()).orders?.ports.find(({ name }: Json) => name === server.id);
  expect(ordered.policy).toBeNull();
});
