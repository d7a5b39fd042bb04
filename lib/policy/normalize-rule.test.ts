import fc from 'fast-check';
import { expect, test } from 'vitest';

import { compileRule } from '@/lib/compile/ovn/acl';

import { fingerprintOf, normalizeRule } from './normalize-rule';
import { toRule } from './rule';

const ID = '11111111-1111-4111-8111-111111111111';
const maybe = (...values) => fc.constantFrom(undefined, undefined, null, ...values);
const number = maybe(0, 1, 8, 80, '80', 255, 256, 65535, 65536, -1, 1.5, '', 'http');
const anyDraft = fc.record({
  direction: fc.constantFrom('ingress', 'egress'),
  ethertype: fc.constantFrom(undefined, 'IPv4', 'ipv6'),
  protocol: maybe('tcp', 'UDP', 6, '132', 'icmp', 1, 58, 'icmpv6', 'dccp', 'vrrp', 0, 'any', ''),
  port_range_min: number,
  port_range_max: number,
  port_group_id: maybe(ID),
  remote_ip_prefix: maybe('10.0.0.5/8', '::/0', '0.0.0.0/0', 'fd00::1', ''),
  remote_group_id: maybe(ID),
});

function fieldsOf(draft) {
  const result = normalizeRule({ direction: 'ingress', ...draft });
  if (!result.ok) throw new Error(result.problem.code);
  return result.fields;
}

test('whatever is accepted is stable, and compiles with every restriction that was given', () => {
  let acceptedCount = 0;
  fc.assert(
    fc.property(anyDraft, (draft) => {
      const result = normalizeRule(draft);
      if (!result.ok) return;
      acceptedCount++;
      expect(normalizeRule(result.fields)).toEqual(result);

      const stored = { ...result.fields, id: ID, security_group_id: ID };
      const { match } = compileRule(toRule(stored, [{ min: 7, max: 7 }]), true)!;
      const isFullRange = draft.port_range_min === 1 && draft.port_range_max === 65535;
      const hasPorts =
        (draft.port_group_id ?? draft.port_range_min ?? draft.port_range_max) != null;
      const hasRemote = draft.remote_group_id != null || /[^0]$/.test(draft.remote_ip_prefix ?? '');
      expect(/(p\.dst|\.type) [=>]=/.test(match)).toBe(hasPorts && !isFullRange);
      expect(/ip[46]\.(src|dst) ==/.test(match)).toBe(hasRemote);
      expect(/tcp|udp|sctp|icmp|proto/.test(match)).toBe(draft.protocol != null);
    }),
    { numRuns: 5000 },
  );
  expect(acceptedCount).toBeGreaterThan(100);
});

test.each([
  [{ protocol: 'vrrp' }, { protocol: 112 }],
  [{ protocol: 'TCP' }, { protocol: '6', port_range_min: 1, port_range_max: 65535 }],
  [{ remote_ip_prefix: '0.0.0.0/0' }, {}],
  [
    { ethertype: 'IPv6', protocol: 'icmp' },
    { ethertype: 'ipv6', protocol: 58 },
  ],
])('%j and %j are one rule', (first, second) => {
  expect(fingerprintOf(fieldsOf(first))).toBe(fingerprintOf(fieldsOf(second)));
});

test('ICMP type 0 is not "any type"', () => {
  const [any, reply] = [{}, { port_range_min: 0 }].map((type) =>
    fieldsOf({ protocol: 'icmp', ...type }),
  );
  expect(fingerprintOf(any)).not.toBe(fingerprintOf(reply));
});
