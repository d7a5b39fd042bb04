import fc from 'fast-check';
import { expect, test } from 'vitest';

import { edgesOf, portRanges } from '@/e2e/support/random-ports';

import { complement, countPorts, hasPort, intersect, portSet, subtract, union } from './port-set';

test('a set holds exactly the ports of its ranges, sorted and apart', () => {
  fc.assert(
    fc.property(portRanges, (ranges) => {
      const set = portSet(ranges);
      for (const port of edgesOf(ranges)) {
        expect(hasPort(set, port)).toBe(ranges.some(({ min, max }) => min <= port && port <= max));
      }
      set.slice(1).forEach(({ min }, index) => expect(min).toBeGreaterThan(set[index].max + 1));
      expect(countPorts(set) + countPorts(complement(set))).toBe(65535);
    }),
  );
});

test('union, intersection and difference agree with logic', () => {
  fc.assert(
    fc.property(portRanges, portRanges, (first, second) => {
      const [a, b] = [portSet(first), portSet(second)];
      const results = [union(a, b), intersect(a, b), subtract(a, b)];
      for (const port of edgesOf([...first, ...second])) {
        const [inA, inB] = [hasPort(a, port), hasPort(b, port)];
        expect(results.map((set) => hasPort(set, port))).toEqual([
          inA || inB,
          inA && inB,
          inA && !inB,
        ]);
      }
    }),
  );
});

test.each([
  [0, 1],
  [5, 4],
  [1, 65536],
  [1.5, 2],
])('%d-%d is no range', (min, max) => {
  expect(() => portSet([{ min, max }])).toThrow(RangeError);
});
