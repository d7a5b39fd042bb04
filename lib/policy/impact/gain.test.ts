import fc from 'fast-check';
import { expect, test } from 'vitest';

import {
  combineEdges,
  DIFFERENCE,
  edgesOf,
  intersectEdges,
  INTERSECTION,
  meets,
  subtractEdges,
} from '../sets/edges';
import { subtractTraffic, trafficSet, unionTraffic } from '../sets/traffic-set';
import { alreadyAdmitted, blockOf, gainOver } from './gain';

const setUpTo = (most: number, longest: number) =>
  fc
    .array(fc.tuple(fc.nat(most), fc.integer({ min: 1, max: longest })), { maxLength: 5 })
    .map((runs) => edgesOf(runs.map(([start, length]) => [start, start + length])));

/** Every second, third or fifth address, as the members of a large group are. */
const scattered = fc
  .tuple(fc.nat(40), fc.constantFrom(2, 3, 5), fc.constantFrom(20, 700))
  .map(([first, step, count]) =>
    Array.from({ length: count }, (_, at) => [first + at * step, first + at * step + 1]).flat(),
  );
/** As a large port group is. */
const everyOther = (first: number) => Array.from({ length: 40 }, (_, at) => first + at);
const anyAddresses = fc.oneof(setUpTo(60, 6), setUpTo(3000, 3000), scattered);
const anyBlock = fc.record({
  addresses: anyAddresses.map((edges) => edges.map(BigInt)),
  services: fc.oneof(setUpTo(12, 8), setUpTo(12, 8), fc.constantFrom(everyOther(0), everyOther(3))),
});

test('subtracting by leaps gives what subtracting edge by edge does', () => {
  fc.assert(
    fc.property(anyAddresses, anyAddresses, (set, removed) => {
      const expected = combineEdges(set, removed, DIFFERENCE);
      expect(subtractEdges(set, removed)).toEqual(expected);
      expect(subtractEdges(set, expected)).toEqual(combineEdges(set, expected, DIFFERENCE));
      expect(intersectEdges(set, removed)).toEqual(combineEdges(set, removed, INTERSECTION));
      expect(meets(set, removed)).toBe(expected.join() !== set.join());
    }),
    { numRuns: 1000 },
  );
});

test('a gain is exact whatever the size of the remotes, and names each service once', () => {
  let spared = 0;
  fc.assert(
    fc.property(anyBlock, fc.array(anyBlock, { maxLength: 5 }), (wanted, admitted) => {
      const gains = gainOver(wanted, alreadyAdmitted(admitted));
      const blocks = gains.map(blockOf);
      expect(unionTraffic(blocks.map(trafficSet))).toEqual(
        subtractTraffic(trafficSet(wanted), unionTraffic(admitted.map(trafficSet))),
      );
      gains.forEach(({ services, pool, except }, index) => {
        expect(blocks[index].addresses).not.toEqual([]);
        expect(meets(except, pool)).toBe(except.length > 0);
        expect(gains.filter((other) => meets(other.services, services))).toHaveLength(1);
        if (except.length > 0) spared += 1;
      });
    }),
    { numRuns: 400 },
  );
  expect(spared).toBeGreaterThan(10);
});
