import fc from 'fast-check';
import { expect, test } from 'vitest';

import { storedPrefix } from '@/lib/policy/prefix';
import { addressSet } from '@/lib/policy/sets/address-set';
import { ALL_SERVICES } from '@/lib/policy/sets/service-set';
import { intersectTraffic, trafficSet, unionTraffic } from '@/lib/policy/sets/traffic-set';

import { aclTraffic, DIRECTIONS } from './acl-traffic';
import { GroupTraffic } from './group-traffic';

const prefix = fc.constantFrom('10.0.0.0/8', '10.0.0.0/24', '10.0.0.7', '10.0.1.0/24', '192.0.2.1');
const rule = fc.record({
  way: fc.constantFrom('ingress', 'egress'),
  remote: fc.oneof(prefix, fc.constantFrom('$set0', '$set1', '$unknown')),
  port: fc.constantFrom(22, 80, 443),
});
const aclOf = (group, { way, remote, port }) => ({
  direction: DIRECTIONS[way],
  action: 'allow-related',
  match:
    way === 'ingress'
      ? `outport == @pg${group} && ip4 && ip4.src == ${remote} && tcp && tcp.dst == ${port}`
      : `inport == @pg${group} && ip4 && ip4.dst == ${remote} && tcp && tcp.dst == ${port}`,
});

test('within its focus, it admits what all the ACLs do with their whole sets', () => {
  const groups = fc.array(fc.array(rule, { maxLength: 4 }), { minLength: 3, maxLength: 3 });
  const sets = fc.record({ set0: fc.array(prefix), set1: fc.array(prefix) });
  const bounds = fc.constantFrom('surely', 'possibly');
  fc.assert(
    fc.property(
      groups,
      sets,
      fc.array(prefix, { maxLength: 2 }),
      bounds,
      (rules, entries, near, bound) => {
        const aclsOf = (group) => rules[group].map((each) => aclOf(group, each));
        const entriesOf = (name) => entries[name];
        const focus = addressSet(near.map(storedPrefix));
        const inFocus = (set) =>
          intersectTraffic(set, trafficSet({ addresses: focus, services: ALL_SERVICES }));
        const traffic = new GroupTraffic({ aclsOf, entriesOf, bound }, focus);
        for (const among of [['0'], ['1', '2'], ['2', '0', '1'], []]) {
          for (const way of ['ingress', 'egress']) {
            const acls = among.flatMap(aclsOf).filter((acl) => acl.direction === DIRECTIONS[way]);
            const whole = unionTraffic(acls.map((acl) => aclTraffic(acl, entriesOf)[bound]));
            expect(inFocus(traffic.admittedBy(among, way))).toEqual(inFocus(whole));
          }
        }
      },
    ),
  );
});

test('groups that differ only far from the focus share one answer', () => {
  const rules = ['10.0.1.0/24', '192.0.2.1'].map((far) =>
    ['10.0.0.0/8', '10.0.0.7', far].map((remote, at) => ({
      way: 'ingress',
      remote,
      port: 80 + at,
    })),
  );
  const aclsOf = (group) => rules[group].map((each) => aclOf(group, each));
  const focus = addressSet([storedPrefix('10.0.0.0/24')]);
  const traffic = new GroupTraffic({ aclsOf, entriesOf: () => [], bound: 'surely' }, focus);
  expect(traffic.admittedBy(['0'], 'ingress')).toBe(traffic.admittedBy(['1'], 'ingress'));
});
