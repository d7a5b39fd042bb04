import fc from 'fast-check';
import { expect, test } from 'vitest';

import { portPolicySchema } from '@/lib/formats/port-security';
import { admittedTraffic } from '@/lib/policy/evaluator';
import { portSet } from '@/lib/policy/port-set';
import { storedPrefix } from '@/lib/policy/prefix';

import { anyFilter } from '../../../e2e/support/random-policy';
import { compileAcl, TooLargeError } from './acl';
import { rulesOf } from './meaning';
import { compilePolicy } from './policy';

const PIN = { mac: 'fa:16:3e:00:00:01', prefixes: [storedPrefix('10.0.0.1')] };

const times = (length, make) => Array.from({ length }, (_, at) => make(at));

function aclOf(ranges, addresses = ['10.0.0.0/8'], statelessGroups = []) {
  const rule = {
    id: 'rule',
    groupId: 'web',
    direction: 'ingress',
    family: 4,
    protocol: 6,
    selector: {
      kind: 'ports',
      ports: portSet(ranges.map(([min, max = min]) => ({ min, max }))),
      portGroupId: 'ports',
    },
    remote: { kind: 'group', id: 'clients' },
  };
  return compileAcl({
    rules: [rule],
    addresses: new Map([['clients', addresses.map(storedPrefix)]]),
    statelessGroups: new Set(statelessGroups),
  }).ingress;
}

function expectSameMeaning(filter) {
  const sent = compilePolicy(PIN, compileAcl({ ...filter, statelessGroups: new Set() }));
  const received = portPolicySchema.parse(JSON.parse(JSON.stringify(sent)));
  for (const direction of ['ingress', 'egress']) {
    const meant = { rules: rulesOf(received, direction), portSecurity: true, addresses: new Map() };
    expect(admittedTraffic(meant, direction)).toEqual(admittedTraffic(filter, direction));
  }
  return sent;
}

test('the spec is one that an agent accepts, and admits exactly what the groups do', () => {
  fc.assert(
    fc.property(anyFilter, (given) => void expectSameMeaning({ ...given, portSecurity: true })),
  );
});

test('a port group becomes one rule for each range, with addresses in place of the remote group', () => {
  const common = { id: 'rule', proto: 'tcp', from: ['10.0.0.5/32', '10.0.0.9/32'] };
  expect(aclOf([[80], [443], [500, 600]], ['10.0.0.9', 'fd00::9', '10.0.0.5'])).toEqual([
    { ...common, ports: [80] },
    { ...common, ports: [443] },
    { ...common, ports: ['500-600'] },
  ]);
});

test('an empty port group, or a remote group with no address of the family, gives no rule', () => {
  expect(aclOf([])).toEqual([]);
  expect(aclOf([[80]], ['fd00::9'])).toEqual([]);
});

test("a stateless group's rules are marked", () => {
  expect(aclOf([[80]], undefined, ['web'])).toMatchObject([{ stateless: true }]);
});

test('a large policy is packed, and still admits exactly what its groups do', () => {
  const ports = portSet(times(1000, (at) => ({ min: 2 * at + 1, max: 2 * at + 1 })));
  const many = times(21, (at) => storedPrefix(`10.9.${at}.1`));
  const large = ['ingress', 'egress'].map((direction) => ({
    ...{ id: direction, groupId: 'web', direction, family: 4, protocol: 17 },
    selector: { kind: 'ports', ports, portGroupId: 'ports' },
    remote: { kind: 'address-group', id: 'many' },
  }));
  fc.assert(
    fc.property(anyFilter, ({ rules, addresses }) => {
      const filter = {
        portSecurity: true,
        rules: [...rules, ...large],
        addresses: new Map([...addresses, ['many', many]]),
      };
      expect(expectSameMeaning(filter).acl.ingress.length).toBeLessThan(50);
    }),
    { numRuns: 20 },
  );
});

test('more than a host takes is refused, never cut short', () => {
  const rules = times(10_001, (at) => ({
    ...{ id: `rule-${at}`, groupId: 'web', direction: 'ingress', family: 4, protocol: null },
    selector: { kind: 'all' },
    remote: { kind: 'prefix', prefix: storedPrefix(`10.${at >> 8}.${at & 255}.1`) },
  }));
  const policy = { rules, addresses: new Map(), statelessGroups: new Set() };
  expect(() => compileAcl(policy)).toThrow(TooLargeError);
  expect(compileAcl({ ...policy, rules: rules.slice(1) }).ingress).toHaveLength(10_000);
});
