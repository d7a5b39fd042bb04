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

test('the spec is one that an agent accepts, and admits exactly what the groups do', () => {
  fc.assert(
    fc.property(anyFilter, (given) => {
      const filter = { ...given, portSecurity: true };
      const sent = compilePolicy(PIN, compileAcl({ ...filter, statelessGroups: new Set() }));
      const received = portPolicySchema.parse(JSON.parse(JSON.stringify(sent)));
      for (const direction of ['ingress', 'egress']) {
        const meant = {
          rules: rulesOf(received, direction),
          portSecurity: true,
          addresses: new Map(),
        };
        expect(admittedTraffic(meant, direction)).toEqual(admittedTraffic(filter, direction));
      }
    }),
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

test('more than a host takes is refused, never cut short', () => {
  const ranges = Array.from({ length: 1000 }, (_, index) => [2 * index + 1]);
  const addresses = Array.from({ length: 201 }, (_, index) => `10.0.${index}.1`);
  expect(() => aclOf(ranges, addresses)).toThrow(TooLargeError);
  expect(aclOf(ranges, addresses.slice(1))).toHaveLength(1000);
});
