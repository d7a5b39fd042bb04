import { ingress } from '@/e2e/support/client';

import type { Figure } from '../support/benchmark';
import { only, times } from '../support/seed';
import { type Stage, untilEnforced } from './stage';

const MEMBERS = 20;
// No two are neighbours, so that no range or mask can stand for several.
const PORTS = times(50, (index) => 1000 + 37 * index);
const ADDRESSES = times(100, (index) => `172.16.${index}.1/32`);

/** The flows that the same policy adds to br-int as one rule, and as a rule for each port. */
export async function countFlows(stage: Stage): Promise<Figure[]> {
  const { lab, member } = stage;
  const group = await member.create('security_group');
  await addMembers(stage, group.id);
  const flows = async (): Promise<number> => {
    await untilEnforced(stage, { kind: 'security_group', id: group.id });
    const summary = await lab.run('ovs-ofctl', 'dump-aggregate', 'br-int');
    return Number(/flow_count=(\d+)/.exec(summary)?.[1]);
  };
  const sources = await member.create('address_group', { addresses: ADDRESSES });
  const ports = await member.create('port_group', { ports: PORTS.map(only) });
  const remote = { remote_address_group_id: sources.id };
  const without = await flows();

  const rule = await member.addRule(group.id, { ...remote, port_group_id: ports.id });
  const asOne = (await flows()) - without;
  await member.delete('security_group_rule', rule.id);

  const security_group_rules = PORTS.map((port) => ingress(group.id, { ...remote, ...only(port) }));
  await member.ok('POST', '/v2.0/security-group-rules', { security_group_rules });
  const asMany = (await flows()) - without;
  return [
    { label: '50 ports, 20 members, 100 addresses: one rule', value: asOne, unit: 'flows' },
    { label: 'The same as a rule for each port', value: asMany, unit: 'flows' },
  ];
}

/** Ports that carry nothing get the same flows as guests do. */
async function addMembers({ lab, member, networkId }: Stage, groupId: string): Promise<void> {
  for (const device of times(MEMBERS, (index) => `member${index}`)) {
    const port = await member.create('port', { network_id: networkId, security_groups: [groupId] });
    const settings = ['type=dummy', `external_ids:iface-id=${port.id}`];
    await lab.vsctl('add-port', 'br-int', device, '--', 'set', 'Interface', device, ...settings);
    await lab.vsctl('wait-until', 'Interface', device, 'external_ids:ovn-installed=true');
  }
}
