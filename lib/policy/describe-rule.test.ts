import { describe, expect, it } from 'vitest';

import { describeRemotes, describeRule, sentenceText } from './describe-rule';
import { type StoredRule, toRule } from './rule';

const NAMES = new Map([
  ['pg', 'web ports'],
  ['sg', 'app'],
]);
const WEB_PORTS = [
  { min: 80, max: 80 },
  { min: 500, max: 600 },
];

function rule(fields: Partial<StoredRule>, ranges = WEB_PORTS) {
  const stored: StoredRule = {
    id: 'rule',
    security_group_id: 'sg',
    direction: 'ingress',
    ethertype: 'IPv4',
    protocol: 'tcp',
    port_range_min: null,
    port_range_max: null,
    port_group_id: null,
    remote_ip_prefix: null,
    remote_group_id: null,
    remote_address_group_id: null,
    ...fields,
  };
  return toRule(stored, ranges);
}

describe('a rule as a sentence', () => {
  it.each<[Partial<StoredRule>, string]>([
    [{}, 'Allow TCP on all ports from anywhere over IPv4'],
    [
      { direction: 'egress', protocol: null, ethertype: 'IPv6' },
      'Allow all traffic to anywhere over IPv6',
    ],
    [
      { port_range_min: 22, port_range_max: 22, remote_ip_prefix: '10.0.0.5/8' },
      'Allow TCP 22 from 10.0.0.0/8',
    ],
    [
      { port_group_id: 'pg', remote_group_id: 'sg' },
      'Allow TCP on port group web ports (80, 500-600) from group app over IPv4',
    ],
    [
      { protocol: 'icmp', port_range_min: 3, port_range_max: 0, remote_ip_prefix: '10.0.0.5/32' },
      'Allow ICMP destination-unreachable code 0 from 10.0.0.5',
    ],
    [{ protocol: '112' }, 'Allow VRRP from anywhere over IPv4'],
    [{ protocol: '253' }, 'Allow protocol 253 from anywhere over IPv4'],
  ])('%j', (fields, expected) => {
    expect(sentenceText(describeRule(rule(fields), NAMES))).toBe(expected);
  });

  it('says that an empty port group has no ports', () => {
    const sentence = describeRule(rule({ port_group_id: 'pg' }, []), NAMES);
    expect(sentenceText(sentence)).toContain('web ports (no ports)');
  });

  it('gives the effect of objects that the reader may not see, but not their ids', () => {
    const hidden = rule({ port_group_id: 'secret', remote_address_group_id: 'secret' });
    const sentence = describeRule(hidden, NAMES);
    expect(sentenceText(sentence)).toBe(
      "Allow TCP on another project's port group (80, 500-600) from another project's address group over IPv4",
    );
    expect(JSON.stringify(sentence)).not.toContain('secret');
  });

  it('lists the remotes of several rules', () => {
    const both = describeRemotes([rule({}), rule({ ethertype: 'IPv6' })], NAMES);
    expect(sentenceText(both)).toBe('anywhere over IPv4 and IPv6');

    const v6 = rule({ ethertype: 'IPv6', remote_ip_prefix: 'fd00::/8' });
    const mixed = describeRemotes([rule({}), v6], NAMES);
    expect(sentenceText(mixed)).toBe('anywhere over IPv4, fd00::/8');
  });
});
