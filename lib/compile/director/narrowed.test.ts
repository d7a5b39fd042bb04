import fc from 'fast-check';
import { expect, test } from 'vitest';

import { decide } from '@/lib/policy/evaluator';
import { portSet } from '@/lib/policy/port-set';
import { storedPrefix } from '@/lib/policy/prefix';
import { ICMP, TCP, UDP } from '@/lib/policy/protocol';
import type { OperatorRule } from '@/lib/policy/rule';

import { lessWhatIsDenied } from './narrowed';

const rule = fc
  .record({
    action: fc.constantFrom('allow', 'deny', 'pass'),
    protocol: fc.constantFrom(null, TCP, UDP, ICMP),
    place: fc.option(fc.integer({ min: 1, max: 4 })),
    prefix: fc.constantFrom('10.0.0.0/29', '10.0.0.0/30', '10.0.0.2/32', '10.0.0.6/31'),
  })
  .map(({ action, protocol, place, prefix }): OperatorRule => ({
    id: 'rule',
    groupId: 'group',
    action,
    direction: 'ingress',
    family: 4,
    protocol,
    selector:
      protocol === null || place === null
        ? { kind: 'all' }
        : protocol === ICMP
          ? { kind: 'icmp', type: place, code: null }
          : { kind: 'ports', ports: portSet([{ min: place, max: place + 1 }]), portGroupId: null },
    remote: { kind: 'prefix', prefix: storedPrefix(prefix) },
  }));

const SERVICES = [
  { protocol: 47 },
  ...[1, 2, 3, 4, 5, 6].flatMap((place) => [
    { protocol: TCP, port: place },
    { protocol: UDP, port: place },
    { protocol: ICMP, type: place, code: 0 },
  ]),
];

test('what is left of the groups passes just what they and the operator both let through', () => {
  const rules = fc.array(rule, { maxLength: 4 });
  const property = fc.property(rules, rules, fc.nat(8), (ofGroups, operatorRules, host) => {
    const groups = {
      rules: ofGroups,
      addresses: new Map(),
      statelessGroups: new Set<string>(),
      portSecurity: true,
    };
    const narrowed = { ...lessWhatIsDenied(groups, operatorRules), portSecurity: true };
    const remote = storedPrefix(`10.0.0.${host}`);
    for (const service of SERVICES) {
      const [left, ...both] = [narrowed, groups, { ...groups, operatorRules }].map(
        (filter) => decide(filter, 'ingress', remote, service).verdict === 'allow',
      );
      expect(left).toBe(both.every(Boolean));
    }
  });
  fc.assert(property, { numRuns: 60 });
});
