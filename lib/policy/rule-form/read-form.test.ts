import fc from 'fast-check';
import { describe, expect, it } from 'vitest';

import { sentenceText } from '../describe-rule';
import { normalizeRule, type RuleDraft } from '../normalize-rule';
import { formatRanges, portSet } from '../port-set';
import { type RuleFields, toRule } from '../rule';
import { BLANK_FORM, formOf, type RuleForm } from './form';
import { readForm } from './read-form';

const ANYWHERE = { addresses: '', remote: { kind: 'anywhere' } } as const;

function formWith(fields: Partial<RuleForm>): RuleForm {
  return { ...BLANK_FORM, addresses: '10.0.0.0/8', ...fields };
}

const read = (fields: Partial<RuleForm>) => readForm(formWith(fields));
const meaning = (fields: RuleFields) => toRule({ ...fields, id: 'rule', security_group_id: 'sg' });

describe('reading the rule form', () => {
  it('turns several ranges into one port group, and several prefixes into a rule each', () => {
    const reading = read({ ports: 'http, 443 500–600', addresses: '192.0.2.0/24\n2001:db8::/32' });
    expect(sentenceText(reading.sentence)).toBe(
      'Allow TCP 80, 443, 500-600 from 192.0.2.0/24, 2001:db8::/32',
    );
    expect(reading.portCount).toBe(103);
    expect(reading.plan).toMatchObject({
      newPortGroup: { ranges: [{ min: 80 }, { min: 443 }, { min: 500, max: 600 }] },
      rules: [
        { ethertype: 'IPv4', remote_ip_prefix: '192.0.2.0/24' },
        { ethertype: 'IPv6', remote_ip_prefix: '2001:db8::/32' },
      ],
    });
  });

  it('reads the ports back before there is a source', () => {
    const reading = read({ ports: '22', addresses: '' });
    expect([sentenceText(reading.sentence), reading.plan]).toEqual([
      'Allow TCP 22 from …',
      undefined,
    ]);
  });

  it('gives a named ICMP type its own number in each family', () => {
    const { plan } = read({ protocol: 'icmp', icmpType: 'echo-request', ...ANYWHERE });
    expect(plan?.rules.map((rule) => [rule.protocol, rule.port_range_min])).toEqual([
      ['icmp', 8],
      ['ipv6-icmp', 128],
    ]);
  });

  it('reads a protocol by name and by number alike', () => {
    expect(read({ protocol: '112' }).plan).toEqual(read({ protocol: ' VRRP' }).plan);
    expect(read({ protocol: '112' }).plan?.rules).toMatchObject([{ protocol: 'vrrp' }]);
  });

  it.each<[string, Partial<RuleForm>, string]>([
    ['blank ports', { ports: ' ' }, 'type "all"'],
    ['a blank source', { ports: '22', addresses: '' }, 'choose a group or anywhere'],
    ['a blank protocol', { protocol: '' }, 'Enter a name'],
    ['ports with any protocol', { protocol: 'any', ports: '22' }, 'Choose TCP or UDP'],
    ['a port group with any protocol', { protocol: 'any', portGroupId: 'pg' }, 'Choose TCP or UDP'],
    ['ports left behind under ICMP', { protocol: 'icmp', ports: '22' }, 'limited by port'],
    ['a type left behind under TCP', { ports: '22', icmpType: '8' }, 'no ICMP type'],
    ['ports beside a port group', { ports: '22', portGroupId: 'pg' }, 'not both'],
    ['addresses beside anywhere', { ports: '22', remote: ANYWHERE.remote }, 'not both'],
    ["another protocol's ports", { ports: '53/udp' }, 'marked UDP'],
    ['one bad address', { ports: '22', addresses: '10.0.0.0/8 10.0.0.256' }, '"10.0.0.256"'],
    ['a code without a type', { protocol: 'icmp', icmpCode: '0' }, 'needs a type'],
    ['an ICMP number in both families', { protocol: 'icmp', icmpType: '8', ...ANYWHERE }, 'differ'],
    ['a type of one family', { protocol: 'icmp', icmpType: 'redirect', ...ANYWHERE }, 'over IPv6'],
    ['ICMPv6 over IPv4', { protocol: '58' }, 'only over IPv6'],
  ])('refuses %s', (_, fields, message) => {
    const { plan, problems } = read(fields);
    expect(plan).toBeUndefined();
    expect(problems.map((problem) => problem.message).join()).toContain(message);
  });

  it('offers the protocol that pasted ports name', () => {
    const patch = read({ ports: '53/udp' }).problems[0]?.fixes?.[0]?.patch;
    expect(read({ ports: '53/udp', ...patch }).plan?.rules).toMatchObject([
      { protocol: 'udp', port_range_min: 53 },
    ]);
  });

  it('points out host bits, and offers the one address', () => {
    const { notices, plan } = read({ ports: '22', addresses: '10.0.0.5/8 fd00::/8' });
    expect(plan?.rules[0]?.remote_ip_prefix).toBe('10.0.0.0/8');
    expect(notices).toMatchObject([
      {
        message: '10.0.0.5/8 means the whole of 10.0.0.0/8.',
        fixes: [{ patch: { addresses: '10.0.0.5/32, fd00::/8' } }],
      },
    ]);
  });

  it('plans exactly the ports that were typed', () => {
    const port = fc.oneof(fc.integer({ min: 1, max: 20 }), fc.constant(65535));
    const range = fc.tuple(port, port).map(([a, b]) => ({
      min: Math.min(a, b),
      max: Math.max(a, b),
    }));
    fc.assert(
      fc.property(fc.array(range, { minLength: 1, maxLength: 5 }), (ranges) => {
        const { plan } = read({ ports: formatRanges(ranges) });
        const planned =
          plan?.newPortGroup?.ranges ??
          plan?.rules.map((rule) => ({
            min: rule.port_range_min ?? 1,
            max: rule.port_range_max ?? 65535,
          }));
        expect(planned).toEqual(portSet(ranges));
      }),
    );
  });

  it('keeps the meaning of any stored rule that is opened and saved', () => {
    const draft: fc.Arbitrary<RuleDraft> = fc
      .tuple(
        fc.constantFrom('ingress', 'egress'),
        fc.constantFrom('IPv4', 'IPv6'),
        fc.constantFrom(null, 'tcp', '17', 'sctp', 'icmp', '58', 'vrrp', '0', '253'),
        fc.constantFrom(
          {},
          { port_range_min: 0 },
          { port_range_min: 3, port_range_max: 0 },
          { port_range_min: 8, port_range_max: 200 },
          { port_group_id: 'pg' },
        ),
        fc.constantFrom(
          {},
          { remote_ip_prefix: '10.0.0.5/8' },
          { remote_ip_prefix: '::/0' },
          { remote_group_id: 'sg' },
          { remote_address_group_id: 'ag' },
        ),
      )
      .map(([direction, ethertype, protocol, ports, remote]) => ({
        direction,
        ethertype,
        protocol,
        ...ports,
        ...remote,
      }));
    fc.assert(
      fc.property(draft, (given) => {
        const stored = normalizeRule(given);
        if (!stored.ok) return fc.pre(false);
        const { plan } = readForm(formOf({ ...stored.fields, description: '' }));
        expect(plan?.rules.map(meaning)).toEqual([meaning(stored.fields)]);
      }),
      { numRuns: 300 },
    );
  });
});
