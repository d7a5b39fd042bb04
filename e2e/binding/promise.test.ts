import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';

import { systemActor } from '@/lib/identity/guards';
import { createInterface } from '@/lib/resources/interfaces/write';

import { type Client, ingress, type Json, outcome, range, type Reply } from '../support/client';
import { eventually } from '../support/hosts';
import { DATABASES, startTestServer, type TestServer } from '../support/server';
import { addRack, BARE, DIRECT, HOST, statelessGroup, VIF } from './rack';

type Rack = Awaited<ReturnType<typeof addRack>>;

/** Works the promise out afresh, from nothing but what the API shows. Gives the switch's load. */
async function expectPromiseKept(admin: Client, rack: Rack) {
  const [ports, groups, portGroups, addressGroups, { machines }] = await Promise.all([
    admin.list('port', `network_id=${rack.network.id}`),
    admin.list('security_group', `project_id=${rack.network.project_id}`),
    admin.list('port_group'),
    admin.list('address_group'),
    admin.ok('GET', '/api/v1/machines'),
  ]);
  const find = (list: Json[], key: string) => list.find(({ id, name }) => (id ?? name) === key);
  const remotesOf = ({ remote_group_id: group, remote_address_group_id: addresses }: Json) => {
    if (addresses) return find(addressGroups, addresses).addresses.length;
    if (!group) return 1;
    const members = ports.filter((port) => port.security_groups.includes(group));
    const held = members.flatMap((port) => [...port.fixed_ips, ...port.allowed_address_pairs]);
    return new Set(held.map(({ ip_address }) => ip_address)).size;
  };

  let load = 0;
  for (const port of ports.filter((each) => each[VIF] === 'hw_veb')) {
    if (port.port_security_enabled) expect(find(machines, rack.host).wiring.vepa).toBe(true);
    for (const group of port.security_groups.map((id: string) => find(groups, id))) {
      expect(group.stateful).toBe(false);
      for (const rule of group.security_group_rules) {
        const entries = rule.port_group_id ? find(portGroups, rule.port_group_id).ports.length : 1;
        load += entries * remotesOf(rule);
      }
    }
  }
  const { budget, entries } = find(machines, rack.name).rack_switch;
  expect(entries).toBe(load);
  expect(load).toBeLessThanOrEqual(budget);
  return load;
}

/** A bound interface whose rules read a port group, an address group and a remote group. */
async function furnish(admin: Client, member: Client, lender: Client, budget: number) {
  const rack = await addRack(admin, member, { budget });
  const { sl, pg } = await statelessGroup(member, lender);
  const ag = await lender.create('address_group', { addresses: ['192.0.2.0/24'] });
  await lender.share('address_group', ag.id, member.projectId);
  const [peers, web] = [
    await member.create('security_group', { stateful: false }),
    await member.create('security_group'),
  ];
  await member.addRule(sl.id, { ...range(1), remote_address_group_id: ag.id });
  await member.addRule(sl.id, { ...range(2), remote_group_id: peers.id });
  const ports = [(await rack.place({ ...DIRECT, security_groups: [sl.id] })).id];

  const at = <T>(list: T[], n: number) => list[n % list.length]!;
  const port = (n: number) => at(ports, n);
  const group = (n: number) => at([sl, peers, sl, web], n).id;
  const kept = (reply: Reply) => (reply.body.port && ports.push(reply.body.port.id), reply);
  const addresses = (action: string, n: number) =>
    lender.call('PUT', `/v2.0/address-groups/${ag.id}/${action}`, {
      addresses: [`10.9.${n}.0/24`],
    });
  const sources = [{ port_group_id: pg.id }, { remote_group_id: sl.id }, range(7), range(8)];
  const calls = {
    place: (n: number) => rack.tryPlace({ ...DIRECT, security_groups: [group(n)] }).then(kept),
    placeBare: () => rack.tryPlace({ ...DIRECT, ...BARE }).then(kept),
    join: () => rack.tryPlace({ [HOST]: '', security_groups: [peers.id] }).then(kept),
    regroup: (n: number) =>
      member.tryUpdate('port', port(n >> 2), {
        port_security_enabled: true,
        security_groups: [group(n)],
      }),
    pair: (n: number) =>
      member.tryUpdate('port', port(n), { allowed_address_pairs: [{ ip_address: `10.8.0.${n}` }] }),
    move: (n: number) => admin.tryUpdate('port', port(n >> 1), { [HOST]: n % 2 ? rack.host : '' }),
    remove: (n: number) => member.tryDelete('port', port(n)),
    rule: (n: number) =>
      member.tryCreate(
        'security_group_rule',
        ingress(group(n >> 2), { protocol: 'udp', ...at(sources, n) }),
      ),
    stateful: (n: number) => member.tryUpdate('security_group', group(n), { stateful: n < 8 }),
    addPorts: (n: number) => lender.changePorts('add_ports', pg.id, 1000 + n, 2000 + n),
    removePorts: (n: number) => lender.changePorts('remove_ports', pg.id, at([80, 443], n)),
    addAddresses: (n: number) => addresses('add_addresses', n),
    budget: (n: number) => admin.call('PUT', rack.switchPath, { budget: n }),
    vepa: (n: number) => rack.wire({ vepa: n % 2 === 0 }),
  };
  return { rack, calls, sl, pg };
}

const CALLS = [
  ...['place', 'placeBare', 'join', 'regroup', 'pair', 'move', 'remove', 'rule', 'stateful'],
  ...['addPorts', 'removePorts', 'addAddresses', 'budget', 'vepa'],
];
const sequence = fc.array(fc.tuple(fc.constantFrom(...CALLS), fc.nat(15)), {
  minLength: 16,
  maxLength: 16,
});

describe.each(DATABASES)('on the %s database', (database) => {
  let server: TestServer;
  let cast: [admin: Client, member: Client, lender: Client];

  beforeAll(async () => {
    server = await startTestServer({ database });
    const { admin } = server;
    cast = [admin, await admin.addAccount(), await admin.addAccount()];
    return () => server.stop();
  });

  test('no sequence of calls leaves an extension unenforced or a switch over budget', async () => {
    const outcomes = new Set<string>();
    const property = fc.asyncProperty(sequence, async (steps) => {
      const { rack, calls } = await furnish(...cast, 7);
      for (const [name, n] of steps) {
        const reply = await calls[name](n);
        expect(reply.status).toBeLessThan(500);
        outcomes.add(outcome(reply));
        await expectPromiseKept(server.admin, rack);
      }
    });
    await fc.assert(property, { numRuns: database === 'embedded' ? 2 : 6, endOnFailure: true });
    expect([...outcomes]).toEqual(expect.arrayContaining(['200', '201', '409 NotEnforceable']));
  });

  if (database === 'embedded') return;

  test('nor do calls that several projects make at once', async () => {
    for (let round = 0; round < 3; round++) {
      const { rack, calls } = await furnish(...cast, 11);
      const names = ['addPorts', 'place', 'addAddresses', 'join', 'rule'];
      const replies = await Promise.all(
        [0, 2, 8].flatMap((n) => names.map((name) => calls[name](n))),
      );
      expect(replies.filter(({ status }) => status >= 500)).toEqual([]);
      expect(replies.map(outcome)).toContain('409 NotEnforceable');
      expect(await expectPromiseKept(server.admin, rack)).toBeGreaterThan(5);
    }
  });

  test('a group that grows waits for an interface that is just being bound with it', async () => {
    const [admin, member, lender] = cast;
    const rack = await addRack(admin, member, { budget: 4 });
    const { sl, pg } = await statelessGroup(member, lender);
    const port = { network_id: rack.network.id, [HOST]: rack.host, security_groups: [sl.id] };
    const { runtime } = server;
    let growing: Promise<Reply> | undefined;

    await runtime.write(systemActor('test'), async (write) => {
      await createInterface(write, { ...port, ...DIRECT });
      growing = lender.changePorts('add_ports', pg.id, 22);
      await eventually(async () =>
        expect(await runtime.db.$queryRaw`SELECT 1 FROM pg_locks WHERE NOT granted`).toHaveLength(
          1,
        ),
      );
    });
    expect(outcome(await growing!)).toBe('409 NotEnforceable');
    expect(await expectPromiseKept(admin, rack)).toBe(4);
  });
});
