import fc from 'fast-check';
import { expect, it } from 'vitest';

import { allowancesOf } from '../evaluator';
import type { Filter } from '../filter';
import { forbiddenBy, type Statement } from './guardrail';
import { normalizeRule } from '../normalize-rule';
import { type OperatorRule, toFields, toRule } from '../rule';
import { addressSet, wholeFamily } from '../sets/address-set';
import { subtractBlocks, trafficOf } from '../sets/blocks';
import { servicesOf } from '../sets/service-set';
import type { TrafficBlock } from '../sets/traffic-set';
import { closureOf, priorityFor } from './as-policy';

const REMOTES = 'internet anywhere 10.0.0.0/8 10.1.0.0/16 192.0.2.7/32 0.0.0.0/0 2001:db8::/32';
const SERVICES =
  'tcp/22 tcp/23 tcp/80-443 tcp/65535 udp/1-53 udp sctp/9 icmp icmp/0 icmp/8 icmpv6 icmpv6/128 gre protocol/41 protocol/255 any';

const someOf = (words: string) => fc.subarray(words.split(' '), { minLength: 1, maxLength: 4 });
const anyStatement: fc.Arbitrary<Statement> = fc.record({
  security_group: fc.constant(null),
  direction: fc.constantFrom('ingress', 'egress'),
  remote: someOf(REMOTES),
  mode: fc.constantFrom('never', 'only'),
  services: someOf(SERVICES),
});

/** No rule can name these: the other family's ICMP, and IPv6's own headers over IPv4. */
const UNNAMEABLE = (
  [
    [6, 1],
    [4, 58],
    [4, 41],
  ] as const
).map(([family, protocol]) => ({
  addresses: addressSet([wholeFamily(family)]),
  services: servicesOf({ protocol, selector: { kind: 'all' } }),
}));

const less = (blocks: readonly TrafficBlock[], removed: readonly TrafficBlock[]) =>
  trafficOf(blocks.flatMap((block) => subtractBlocks(block, removed)));

/** The rules go the way that stored ones do, so each must be valid and keep its meaning. */
function filterOf(statement: Statement, portSecurity: boolean): Filter {
  const { rules, addresses } = closureOf(statement, 'list');
  const operatorRules = rules.map((rule, index): OperatorRule => {
    const result = normalizeRule(toFields(rule));
    if (!result.ok) throw new Error(result.problem.message);
    const stored = { ...result.fields, id: String(index), security_group_id: 'policy' };
    return { ...toRule(stored), action: rule.action };
  });
  return { operatorRules, rules: [], portSecurity, addresses: new Map([['list', addresses]]) };
}

it('closes exactly what the guardrail forbids, and allows nothing', () => {
  const open: Filter = { rules: [], portSecurity: false, addresses: new Map() };
  fc.assert(
    fc.property(anyStatement, (statement) => {
      const forbidden = forbiddenBy(statement);
      for (const direction of ['ingress', 'egress'] as const) {
        const closed = direction === statement.direction ? [forbidden] : [];
        expect(less(allowancesOf(filterOf(statement, false), direction), UNNAMEABLE)).toEqual(
          less(allowancesOf(open, direction), [...closed, ...UNNAMEABLE]),
        );
        expect(allowancesOf(filterOf(statement, true), direction)).toEqual([]);
      }
    }),
    { numRuns: 150 },
  );
});

it('passes nothing for "never", and says what it cannot name', () => {
  const statement = {
    ...({ security_group: null, direction: 'ingress', mode: 'never' } as const),
    remote: ['internet'],
    services: ['tcp/22', 'protocol/41'],
  };
  const { rules, unnamed } = closureOf(statement, 'list');
  expect(rules.map(({ action, family, protocol }) => [action, family, protocol])).toEqual([
    ['deny', 4, 6],
    ['deny', 6, 6],
    ['deny', 6, 41],
  ]);
  expect(unnamed).toEqual(['IPV6-ENCAP over IPv4']);
});

it.for([
  ['first', [], 100],
  ['first', [100, 200], 50],
  ['first', [1], 0],
  ['first', [0, 1, 5], 2],
  ['last', [100, 200], 300],
  ['last', [950], 1000],
  ['last', [5, 1000], undefined],
] as const)('%s among %j is priority %s', ([place, taken, priority]) => {
  expect(priorityFor(place, taken, 1000)).toBe(priority);
});
