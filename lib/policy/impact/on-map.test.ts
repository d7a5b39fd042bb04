import fc from 'fast-check';
import { expect, test } from 'vitest';

import {
  anyFilter,
  EDGE_ADDRESSES,
  remoteHolds,
  rulesAdmitting,
} from '@/e2e/support/random-policy';

import { storedPrefix } from '../prefix';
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
