import fc from 'fast-check';
import { expect, test } from 'vitest';

import { admittedTraffic } from '@/lib/policy/evaluator';
import { remotePrefixes } from '@/lib/policy/filter';
import { portSet } from '@/lib/policy/port-set';
import { formatPrefix, storedPrefix } from '@/lib/policy/prefix';
import { unionTraffic } from '@/lib/policy/sets/traffic-set';

import { anyFilter } from '../../e2e/support/random-policy';
import { mergeRules } from './merge-rules';
import { compileRule } from './ovn/acl';
import { readMatch } from './ovn/match';

const GROUP = '00000000-0000-4000-8000-000000000001';
const MEMBER = { name: 'port', isIn: () => true };

const tcp = (id, min, max, prefix?) => ({
  ...{ id, groupId: GROUP, direction: 'ingress', family: 4, protocol: 6 },
  selector: { kind: 'ports', ports: portSet([{ min, max }]), portGroupId: null },
  remote: prefix ? { kind: 'prefix', prefix: storedPrefix(prefix) } : { kind: 'anywhere' },
});
const matchesOf = (rules) =>
  mergeRules(rules).map((rule) => compileRule(rule, true).match.replace(/^.*? && ip4 && /, ''));

test('rules that share a remote become one, under the lowest id', () => {
  const rules = [tcp('c', 500, 550), tcp('a', 443, 443), tcp('d', 540, 600), tcp('b', 80, 80)];
  expect(matchesOf([...rules, tcp('e', 22, 22, '10.0.0.0/8')])).toEqual([
    'tcp && (tcp.dst == {80, 443} || (tcp.dst >= 500 && tcp.dst <= 600))',
    'ip4.src == 10.0.0.0/8 && tcp && tcp.dst == 22',
  ]);
  const [{ id, parts }] = mergeRules(rules);
  expect([id, parts.map((part) => part.id)]).toEqual(['a', ['a', 'b', 'c', 'd']]);
});

test('eight prefixes with the same ports become one rule, and seven stay apart', () => {
  const rules = [...'01234567'].map((at) => tcp(at, 22, 22, `10.0.${at}.0/24`));
  const prefixes = rules.map(({ remote }) => formatPrefix(remote.prefix)).join(', ');
  expect(matchesOf(rules.toReversed())).toEqual([
    `ip4.src == {${prefixes}} && tcp && tcp.dst == 22`,
  ]);
  expect(matchesOf(rules.slice(1))).toHaveLength(7);
});

test("the merged rules' matches admit exactly what the rules do", () => {
  const copies = fc.array(fc.tuple(fc.nat(), fc.integer({ min: 6, max: 10 })), { maxLength: 3 });
  fc.assert(
    fc.property(anyFilter, copies, (given, copies) => {
      const ids = [...given.addresses.keys()];
      const uuidOf = (id) => GROUP.replace(/1$/, String(ids.indexOf(id) + 2));
      const fromPrefixes = copies.flatMap(([pick, length]) => {
        const rule = given.rules[pick % given.rules.length];
        return Array.from({ length: rule ? length : 0 }, (_, at) => {
          const prefix = storedPrefix(rule.family === 4 ? `10.7.${at}.0/25` : `fd07:${at}::/64`);
          return { ...rule, remote: { kind: 'prefix', prefix } };
        });
      });
      const rules = [...given.rules, ...fromPrefixes].map(({ remote, ...rule }, at) => ({
        ...{ ...rule, id: `rule-${at}`, groupId: GROUP },
        remote: 'id' in remote ? { ...remote, id: uuidOf(remote.id) } : remote,
      }));
      const addresses = new Map(ids.map((id) => [uuidOf(id), given.addresses.get(id)]));

      for (const direction of ['ingress', 'egress']) {
        const merged = mergeRules(rules).filter((rule) => rule.direction === direction);
        const read = merged.map((rule) => {
          const addressSet = () =>
            remotePrefixes(rule.remote, rule.family, addresses).map(formatPrefix);
          return readMatch(compileRule(rule, true).match, { direction, addressSet }, MEMBER);
        });
        const meant = admittedTraffic({ rules, addresses, portSecurity: true }, direction);
        expect(unionTraffic(read)).toEqual(meant);
      }
    }),
  );
});
