import { expect, test } from 'vitest';

import { ingress, outcome, range } from '../../support/client';
import type { Cast } from './cast';

const KIND = 'port_group';
const WEB = [range(80), range(443), range([500, 600])];

export function portGroups(cast: Cast) {
  const newGroup = () => cast.member.create(KIND, { name: 'web', ports: WEB });

  test('entries are added and removed, and kept as given even when they overlap', async () => {
    const { member } = cast;
    const { id, ports, shared } = await member.create(KIND, { name: 'web' });
    expect({ ports, shared }).toEqual({ ports: [], shared: false });

    const added = await member.changePorts('add_ports', id, [500, 600], 443, 80, [550, 700]);
    expect(added.body.port_group.ports).toEqual([...WEB, range([550, 700])]);
    const removed = await member.changePorts('remove_ports', id, 80, [550, 700]);
    expect(removed.body.port_group).toMatchObject({ ports: WEB.slice(1), revision_number: 3 });
    expect((await member.changePorts('remove_ports', id)).body.port_group.ports).toHaveLength(2);

    await member.changePorts('remove_ports', id, 443, [500, 600]);
    expect((await member.show(KIND, id)).ports).toEqual([]);
  });

  test.each<[string, unknown, string]>([
    ['add_ports', [range(22), range(443)], '400 PortsAlreadyExist'],
    ['add_ports', [range(22), range(22)], '400 HTTPBadRequest'],
    ['add_ports', [range(22), range(0)], '400 HTTPBadRequest'],
    ['add_ports', [range(65536)], '400 HTTPBadRequest'],
    ['add_ports', [range(22.5)], '400 HTTPBadRequest'],
    ['add_ports', [range([23, 22])], '400 HTTPBadRequest'],
    ['add_ports', [{ port_range_min: 22 }], '400 HTTPBadRequest'],
    ['add_ports', [{ ...range(22), protocol: 'tcp' }], '400 HTTPBadRequest'],
    ['add_ports', undefined, '400 HTTPBadRequest'],
    ['remove_ports', [range(80), range(22)], '404 PortsNotFound'],
    ['remove_ports', [range(550)], '404 PortsNotFound'],
    ['remove_ports', [range([1, 65535])], '404 PortsNotFound'],
  ])('%s with %j is %s, and changes nothing', async (action, ports, expected) => {
    const group = await newGroup();
    const reply = await cast.member.call('PUT', `/v2.0/port-groups/${group.id}/${action}`, {
      ports,
    });
    expect(outcome(reply)).toBe(expected);
    expect(await cast.member.show(KIND, group.id)).toEqual(group);
  });

  test.each([{ ports: [] }, { shared: true }])('%j cannot be set by an update', async (change) => {
    const reply = await cast.member.tryUpdate(KIND, (await newGroup()).id, change);
    expect(outcome(reply)).toBe('400 HTTPBadRequest');
  });

  test('an action obeys If-Match', async () => {
    const path = `/v2.0/port-groups/${(await newGroup()).id}/remove_ports`;
    const stale = { 'if-match': 'revision_number=0' };
    expect((await cast.member.call('PUT', path, { ports: WEB }, stale)).status).toBe(412);
  });

  test.each<[object, string]>([
    [{ protocol: 'tcp' }, '201'],
    [{ protocol: 17, port_range_min: null, port_range_max: null }, '201'],
    [{ protocol: 'sctp', ethertype: 'IPv6' }, '201'],
    [range(22), '400 SecurityGroupRuleParameterConflict'],
    [range([1, 65535]), '400 SecurityGroupRuleParameterConflict'],
    [{ port_range_max: 22 }, '400 SecurityGroupRuleParameterConflict'],
    [{ protocol: null }, '400 SecurityGroupProtocolRequiredWithPorts'],
    [{ protocol: 'icmp' }, '400 SecurityGroupInvalidProtocolForPort'],
    [{ protocol: 'dccp' }, '400 SecurityGroupInvalidProtocolForPort'],
  ])('a rule with a port group and %j is %s', async (attributes, expected) => {
    const { id } = await cast.member.create('security_group');
    const rule = ingress(id, { port_group_id: (await newGroup()).id, ...attributes });
    const reply = await cast.member.tryCreate('security_group_rule', rule);
    expect(outcome(reply)).toBe(expected);
    if (/Protocol/.test(expected)) expect(reply.body.NeutronError.message).toContain('tcp, udp');
  });

  test('a group that a rule names can be emptied, but not deleted', async () => {
    const { member } = cast;
    const { id } = await newGroup();
    const user = await member.create('security_group', { name: 'frontend' });
    const rule = await member.addRule(user.id, { port_group_id: id });

    const refused = await member.tryDelete(KIND, id);
    expect(outcome(refused)).toBe('409 PortGroupInUse');
    expect(refused.body.NeutronError.message).toContain('security group frontend');
    await member.ok('PUT', `/v2.0/port-groups/${id}/remove_ports`, { ports: WEB });
    expect(await member.list('security_group_rule', `port_group_id=${id}`)).toEqual([rule]);

    await member.delete('security_group_rule', rule.id);
    await member.delete(KIND, id);
  });
}
