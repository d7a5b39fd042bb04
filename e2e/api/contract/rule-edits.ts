import { beforeAll, expect, test } from 'vitest';

import { outcome, range } from '../../support/client';
import { ABSENT_ID, type Cast } from './cast';

const RULE = 'security_group_rule';
const CONFLICT = '400 SecurityGroupRuleParameterConflict';
const NO_PORTS = { port_range_min: null, port_range_max: null };
const PING = { protocol: 'icmp', port_range_min: 8 };

/** In the tables, these stand for the ids of objects that are made later. */
const PORTS = { port_group_id: 'ports' };
const PEERS = { remote_group_id: 'peers' };
const OFFICES = { remote_address_group_id: 'offices' };

export function ruleEdits(cast: Cast) {
  const ids = new Map<unknown, string>();
  const withIds = (attributes: object) =>
    Object.fromEntries(
      Object.entries(attributes).map(([key, value]) => [key, ids.get(value) ?? value]),
    );
  const newRule = async (attributes: object) =>
    cast.member.addRule((await cast.member.create('security_group')).id, withIds(attributes));

  beforeAll(async () => {
    ids.set('ports', (await cast.member.create('port_group')).id);
    ids.set('other ports', (await cast.member.create('port_group')).id);
    ids.set('foreign ports', (await cast.stranger.create('port_group')).id);
    ids.set('peers', (await cast.member.create('security_group')).id);
    ids.set('offices', (await cast.member.create('address_group')).id);
  });

  test.each<[object, object]>([
    [{ ...range(22), ...PEERS }, { description: 'SSH' }],
    [range(22), { port_range_max: 23 }],
    [range(53), { protocol: 'udp' }],
    [range(22), { direction: 'egress', ethertype: 'IPv6' }],
    [range(22), { ...NO_PORTS, ...PORTS }],
    [PORTS, { port_group_id: 'other ports' }],
    [PORTS, { port_group_id: null, ...range(443) }],
    [PORTS, { port_group_id: null, ...NO_PORTS }],
    [PEERS, { remote_group_id: null, ...OFFICES }],
    [PEERS, { remote_group_id: null, remote_ip_prefix: null }],
    [PING, { protocol: 'tcp', ...range(8) }],
    [PING, { ethertype: 'IPv6', protocol: 'ipv6-icmp', ...NO_PORTS, port_range_min: 128 }],
  ])('%j takes %j and keeps the rest', async (start, change) => {
    const rule = await newRule(start);
    await cast.member.update(RULE, rule.id, withIds(change));
    expect(await cast.member.show(RULE, rule.id)).toEqual({
      ...rule,
      ...withIds(change),
      revision_number: 1,
      updated_at: expect.any(String),
    });
  });

  test.each<[object, object, string]>([
    [PORTS, { port_group_id: null }, CONFLICT],
    [PORTS, { port_group_id: null, port_range_min: null }, CONFLICT],
    [PORTS, range(22), CONFLICT],
    [range(22), PORTS, CONFLICT],
    [PEERS, { remote_group_id: null }, CONFLICT],
    [OFFICES, { remote_address_group_id: null }, CONFLICT],
    [range(22), { protocol: 'icmp' }, CONFLICT],
    [{ ...PING, port_range_max: 9 }, { protocol: 'tcp' }, CONFLICT],
    [PING, { ethertype: 'IPv6' }, CONFLICT],
    [{ remote_ip_prefix: '10.0.0.0/8' }, { ethertype: 'IPv6' }, CONFLICT],
    [range(22), { protocol: null }, '400 SecurityGroupProtocolRequiredWithPorts'],
    [PORTS, { protocol: null }, '400 SecurityGroupProtocolRequiredWithPorts'],
    [PORTS, { protocol: 'icmp' }, '400 SecurityGroupInvalidProtocolForPort'],
    [range(22), { port_range_max: null }, '400 SecurityGroupInvalidPortRange'],
    [PEERS, OFFICES, '400 SecurityGroupMultipleRemoteEntites'],
    [PORTS, { port_group_id: 'foreign ports' }, '404 PortGroupNotFound'],
    [{}, { security_group_id: ABSENT_ID }, '400 HTTPBadRequest'],
    [{}, { direction: 'egress', protocol: null }, '409 SecurityGroupRuleExists'],
  ])('%j refuses %j with %s', async (start, change, expected) => {
    const rule = await newRule(start);
    expect(outcome(await cast.member.tryUpdate(RULE, rule.id, withIds(change)))).toBe(expected);
    expect(await cast.member.show(RULE, rule.id)).toEqual(rule);
  });
}
