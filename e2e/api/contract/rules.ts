import { beforeAll, expect, test } from 'vitest';

import { ingress, outcome, range } from '../../support/client';
import { ABSENT_ID, type Cast } from './cast';

const RULE = 'security_group_rule';
const NO_PORTS = { port_range_min: null, port_range_max: null };
const V6 = { ethertype: 'IPv6' };

const ACCEPTED: [given: object, stored?: object][] = [
  [{ protocol: undefined }, { protocol: null, ethertype: 'IPv4', remote_ip_prefix: null }],
  [{ port_range_min: '82', port_range_max: '84' }, range([82, 84])],
  [range([1, 65535]), NO_PORTS],
  [{ protocol: null, ...range([1, 65535]) }, NO_PORTS],
  [{ protocol: 'sctp', ...range(65535) }],
  [{ protocol: 'UDP' }, { protocol: 'udp' }],
  [{ protocol: 17, ...range(53) }, { protocol: '17' }],
  [{ protocol: 0 }, { protocol: '0' }],
  [{ protocol: '255' }],
  [{ protocol: 'vrrp' }],
  [{ ...V6, protocol: 'icmp' }, { protocol: 'ipv6-icmp' }],
  [{ ...V6, protocol: 'icmpv6' }, { protocol: 'ipv6-icmp' }],
  [{ ...V6, protocol: 1 }, { protocol: '58' }],
  [{ protocol: 'icmp', port_range_min: 8, port_range_max: null }],
  [{ protocol: 'icmp', port_range_min: 0, port_range_max: 0 }],
  [{ ethertype: 'ipv6' }, V6],
  [
    { remote_ip_prefix: '10.0.0.5/8' },
    { remote_ip_prefix: '10.0.0.5/8', normalized_cidr: '10.0.0.0/8' },
  ],
  [{ remote_ip_prefix: '10.9.9.9' }, { remote_ip_prefix: '10.9.9.9/32' }],
  [{ remote_ip_prefix: '10/8' }, { remote_ip_prefix: '10.0.0.0/8' }],
  [{ remote_ip_prefix: '10.7.0.0/255.255.0.0' }, { remote_ip_prefix: '10.7.0.0/16' }],
  [{ remote_ip_prefix: '0.0.0.0/0' }],
  [{ ...V6, remote_ip_prefix: '2001:DB8:0::/32' }, { remote_ip_prefix: '2001:db8::/32' }],
];

const REFUSED: Record<string, object[]> = {
  '400 SecurityGroupInvalidPortRange': [
    range([81, 80]),
    { port_range_min: 80 },
    { port_range_max: 80 },
  ],
  '400 SecurityGroupInvalidPortValue': [0, -1, 65536, 84.5, 'http', ''].map((port) => ({
    port_range_min: port,
    port_range_max: port,
  })),
  '400 SecurityGroupProtocolRequiredWithPorts': [{ protocol: null, ...range(22) }],
  '400 SecurityGroupInvalidProtocolForPort': ['gre', 'dccp', 'udplite', 112].map((protocol) => ({
    protocol,
    ...range(22),
  })),
  '400 SecurityGroupInvalidIcmpValue': [
    { protocol: 'icmp', port_range_min: 256 },
    { protocol: 'icmp', ...range([3, 256]) },
  ],
  '400 SecurityGroupMissingIcmpType': [{ protocol: 'icmp', port_range_max: 0 }],
  '400 SecurityGroupRuleInvalidProtocol': [256, 'foo', 'any', ''].map((protocol) => ({ protocol })),
  '400 SecurityGroupEthertypeConflictWithProtocol': [{ protocol: 'ipv6-frag' }, { protocol: 58 }],
  '400 SecurityGroupRuleInvalidEtherType': [{ ethertype: 'IPv5' }, { ethertype: null }],
  '400 HTTPBadRequest': [
    { direction: 'INGRESS' },
    { direction: undefined },
    { port_range_min: true },
  ],
  '400 SecurityGroupRuleParameterConflict': [
    { remote_ip_prefix: '::/0' },
    { ...V6, remote_ip_prefix: '0.0.0.0/0' },
  ],
  '400 InvalidCIDR': ['10.0.0.0/33', '010.0.0.1', '10.0.0.0/8 || 1', ''].map((prefix) => ({
    remote_ip_prefix: prefix,
  })),
  '400 SecurityGroupMultipleRemoteEntites': [
    { remote_ip_prefix: '10.0.0.0/8', remote_group_id: ABSENT_ID },
    { remote_address_group_id: ABSENT_ID, remote_group_id: ABSENT_ID },
  ],
  '404 SecurityGroupNotFound': [
    { security_group_id: ABSENT_ID },
    { remote_group_id: 'default' },
    { remote_group_id: '' },
  ],
  '404 AddressGroupNotFound': [{ remote_address_group_id: ABSENT_ID }],
  '404 PortGroupNotFound': [{ port_group_id: ABSENT_ID }, { port_group_id: '' }],
};

export function rules(cast: Cast) {
  const newGroup = async (): Promise<string> => (await cast.member.create('security_group')).id;
  const createMany = (security_group_rules: object[], caller = cast.member) =>
    caller.call('POST', '/v2.0/security-group-rules', { security_group_rules });
  let groupId: string;
  beforeAll(async () => void (groupId = await newGroup()));

  test.each(ACCEPTED)('%j is accepted', async (given, stored = given) => {
    const { id } = await cast.member.addRule(groupId, given);
    const rule = await cast.member.show(RULE, id);
    await cast.member.delete(RULE, id);
    expect(rule).toMatchObject(stored);
  });

  for (const [expected, inputs] of Object.entries(REFUSED)) {
    test.each(inputs)(`%j is ${expected}`, async (given) => {
      expect(outcome(await cast.member.tryCreate(RULE, ingress(groupId, given)))).toBe(expected);
    });
  }

  test.each([
    [{ protocol: 6 }, { protocol: 'tcp' }],
    [{ protocol: 112 }, { protocol: 'vrrp' }],
    [{ remote_ip_prefix: '0.0.0.0/0' }, {}],
    [{ remote_ip_prefix: '10.0.0.5/8' }, { remote_ip_prefix: '10.0.0.5/8' }],
    [{ description: 'one' }, { description: 'two' }],
  ])('%j and %j are the same rule', async (first, second) => {
    const group = await newGroup();
    const { id } = await cast.member.addRule(group, first);
    const reply = await cast.member.tryCreate(RULE, ingress(group, second));
    expect(outcome(reply)).toBe('409 SecurityGroupRuleExists');
    expect(reply.body.NeutronError.message).toContain(`Rule id is ${id}.`);
  });

  test.each([
    [range([80, 90]), range([85, 95])],
    [{ remote_ip_prefix: '10.1.2.3/24' }, { remote_ip_prefix: '10.1.2.0/24' }],
    [{ protocol: 'icmp' }, { protocol: 'icmp', port_range_min: 0 }],
  ])('%j and %j are different rules', async (first, second) => {
    const group = await newGroup();
    expect((await createMany([ingress(group, first), ingress(group, second)])).status).toBe(201);
  });

  test('a bulk create may span groups, and is whole or nothing', async () => {
    const [one, two] = [await newGroup(), await newGroup()];
    const foreign = (await cast.stranger.create('security_group')).id;
    const good = [ingress(one, range(1)), ingress(two, range(1))];
    const stored = () =>
      cast.member.list(RULE, `security_group_id=${one}&security_group_id=${two}&direction=ingress`);

    for (const [last, expected] of [
      [ingress(one, range(1)), '409 DuplicateSecurityGroupRuleInPost'],
      [{ security_group_id: two, direction: 'egress' }, '409 SecurityGroupRuleExists'],
      [ingress(two, range(0)), '400 SecurityGroupInvalidPortValue'],
      [ingress(foreign), '404 SecurityGroupNotFound'],
    ] as const) {
      expect(outcome(await createMany([...good, last]))).toBe(expected);
    }
    expect(await stored()).toEqual([]);
    expect((await createMany(good)).body.security_group_rules).toMatchObject(good);
    expect(await stored()).toHaveLength(2);
  });

  test("an operator's rule belongs to the group's project, and names only what that can use", async () => {
    const { admin, member, stranger } = cast;
    const group = await newGroup();
    expect(await admin.addRule(group)).toMatchObject({ project_id: member.projectId });
    const remote_group_id = (await stranger.create('security_group')).id;
    const reply = await admin.tryCreate(RULE, ingress(group, { remote_group_id }));
    expect(outcome(reply)).toBe('404 SecurityGroupNotFound');
  });
}
