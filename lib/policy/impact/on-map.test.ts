import fc from 'fast-check';
import { expect, test } from 'vitest';

import {
  anyFilter,
  EDGE_ADDRESSES,
  remoteHolds,
  rulesAdmitting,
} from '@/e2e/support/random-policy';

import { type Family, storedPrefix } from '../prefix';
import type { Rule } from '../rule';
import { effectsBetween } from './effects';
import { changedCoverage } from './on-map';

const PORTS = [1, 2, 3, 22, 23, 80, 81, 443, 65535];

test('a TCP port is marked exactly when some packet to it gains or loses its way in', () => {
  fc.assert(
    fc.property(anyFilter, anyFilter, (before, { rules }) => {
      const after = { ...before, rules: [...before.rules.slice(3), ...rules.slice(0, 4)] };
      const effects = effectsBetween(before, after);
      const { coverage, changes } = changedCoverage(
        { before, after, effects },
        'ingress',
        new Set(),
        Infinity,
      );

      for (const [effect, from, to] of [
        ['opens', before, after],
        ['closes', after, before],
      ] as const) {
        for (const port of PORTS) {
          const gainers = EDGE_ADDRESSES.filter((remote) => {
            const packet = { remote, protocol: 6, port, type: 0, code: 0 };
            const admits = (filter) => rulesAdmitting(filter, 'ingress', packet).length > 0;
            return admits(to) && !admits(from);
          });
          const marksIn = (...lanes) =>
            changes.filter(
              (mark) =>
                mark.effect === effect &&
                'protocol' in mark &&
                lanes.includes(mark.protocol) &&
                mark.min <= port &&
                port <= mark.max,
            );
          const holds = ({ rowKey }, address) => {
            const { source, families } = coverage.rows.find(({ key }) => key === rowKey)!;
            const remote =
              source.kind === 'prefix'
                ? { ...source, prefix: storedPrefix(source.prefix) }
                : source;
            return families.includes(address.family) && remoteHolds(remote, before, address);
          };
          for (const address of gainers) {
            expect(marksIn('tcp', 'any').some((mark) => holds(mark, address))).toBe(true);
          }
          for (const mark of marksIn('tcp')) {
            expect(gainers.some((address) => holds(mark, address))).toBe(true);
          }
        }
      }
    }),
  );
});

test('a change in one family is not drawn on the other', () => {
  const ruleOf = (family: Family): Rule => ({
    id: `all-${family}`,
    groupId: 'web',
    direction: 'egress',
    family,
    protocol: null,
    selector: { kind: 'all' },
    remote: { kind: 'anywhere' },
  });
  const before = { portSecurity: true, rules: [ruleOf(4), ruleOf(6)], addresses: new Map() };
  const marked = (rules: Rule[]) => {
    const after = { ...before, rules };
    const effects = effectsBetween(before, after);
    return changedCoverage({ before, after, effects }, 'egress', new Set()).changes.map(
      ({ rowKey }) => rowKey,
    );
  };
  expect(marked(before.rules.slice(0, 1))).toEqual(['anywhere/6']);
  expect(marked([])).toEqual(['anywhere/4+6']);
});
