import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';

import { range } from '../support/client';
import { reaches } from '../support/world';
import { addRules, BACKENDS, countFlows, scattered } from './support';

const anyRange = fc
  .tuple(fc.integer({ min: 1, max: 65_535 }), fc.constantFrom(0, 0, 1, 2, 37, 1000, 65_535))
  .map(([min, more]): [number, number] => [min, Math.min(min + more, 65_535)]);

const anyService = fc.oneof(
  {
    arbitrary: fc.record({
      protocol: fc.constantFrom('tcp', 'tcp', 'udp', 'sctp'),
      ports: fc.uniqueArray(anyRange, { minLength: 1, maxLength: 6, selector: String }),
    }),
    weight: 4,
  },
  { arbitrary: fc.record({ protocol: fc.constantFrom('gre', 'udp', null) }), weight: 1 },
);

const anyCase = fc.record({
  stateful: fc.boolean(),
  /** On each network. */
  members: fc.array(fc.integer({ min: 1, max: 3 }), { minLength: 1, maxLength: 2 }),
  /** Each becomes a rule for every range and prefix, or one with a port group. */
  rules: fc.uniqueArray(
    fc.record({
      service: anyService,
      asPortGroup: fc.boolean(),
      remote: fc.constantFrom('anywhere', 'prefixes', 'addresses', 'members'),
      size: fc.constantFrom(1, 2, 9, 30),
    }),
    { minLength: 1, maxLength: 3, selector: ({ remote }) => remote },
  ),
});

describe.each(BACKENDS)('on $backend', ({ backend, bridge, start }) => {
  let world: Awaited<ReturnType<typeof start>>;
  let devices = 0;

  beforeAll(async () => void (world = await start()));
  afterAll(() => world?.stop());

  /** Ports that carry nothing get the same flows as guests do. Every other address is skipped. */
  async function addMembers(groupId: string, count: number) {
    const { lab, member, server } = world;
    const network = backend === 'ovn' ? await member.createNetwork('10.0.0.0/16') : world.network;
    // A stateless ACL takes its second flow only on a switch that has a stateful one.
    if (backend === 'ovn') await member.create('port', { network_id: network.id });
    for (let added = 0; added < count; added++) {
      const device = `member${++devices}`;
      const { id } = await server.admin.create('port', {
        network_id: network.id,
        project_id: member.projectId,
        security_groups: [groupId],
        fixed_ips: [{ ip_address: `10.0.1.${2 * devices}` }],
        ...('host' in world && { 'binding:host_id': world.host.name }),
      });
      const settings = ['type=dummy', `external_ids:iface-id=${id}`];
      await lab.vsctl('add-port', bridge, device, '--', 'set', 'Interface', device, ...settings);
      await reaches('enforced', member, 'interface', id);
    }
  }

  async function remotesFor(groupId: string, { remote, size }) {
    if (remote === 'anywhere') return [{}];
    if (remote === 'members') return [{ remote_group_id: groupId }];
    if (remote === 'prefixes') return scattered(size, 500).map((at) => ({ remote_ip_prefix: at }));
    const { id } = await world.member.create('address_group', { addresses: scattered(size) });
    return [{ remote_address_group_id: id }];
  }

  async function servicesFor({ service: { protocol, ports }, asPortGroup }) {
    if (!ports) return [{ protocol }];
    if (!asPortGroup) return ports.map((each) => ({ protocol, ...range(each) }));
    const { id } = await world.member.create('port_group', { ports: ports.map(range) });
    return [{ protocol, port_group_id: id }];
  }

  async function measure(groupId: string) {
    const { lab, member } = world;
    await reaches('enforced', member, 'security_group', groupId);
    const { quota } = await member.ok('GET', `/v2.0/quotas/${member.projectId}/details`);
    return { real: await countFlows(lab, bridge), estimated: quota.flow.used };
  }

  test("the estimate is never below a switch's flows, nor over three times as many", async () => {
    for (const sample of fc.sample(anyCase, 10)) {
      const { id } = await world.member.create('security_group', { stateful: sample.stateful });
      // A direction's first rule may bring flows that are no rule's own.
      await world.member.addRule(id, { protocol: 'icmp' });
      for (const count of sample.members) await addMembers(id, count);
      const before = await measure(id);

      for (const rule of sample.rules) {
        const [remotes, services] = [await remotesFor(id, rule), await servicesFor(rule)];
        const rules = remotes.flatMap((from) => services.map((to) => ({ ...from, ...to })));
        await addRules(world.member, id, rules);
      }
      const after = await measure(id);
      const [real, estimated] = [after.real - before.real, after.estimated - before.estimated];
      expect(real, JSON.stringify(sample)).toBeGreaterThan(0);
      expect(estimated, JSON.stringify(sample)).toBeGreaterThanOrEqual(real);
      expect(estimated, JSON.stringify(sample)).toBeLessThanOrEqual(3 * real);
    }
  });
});
