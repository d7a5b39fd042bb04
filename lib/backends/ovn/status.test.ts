import fc from 'fast-check';
import { expect, test } from 'vitest';

import { statusOf } from './status';

const mostly = (usual, ...others) =>
  fc.oneof({ arbitrary: fc.constant(usual), weight: 6 }, fc.constantFrom(...others));
const sequence = mostly(5, -1, 4, 6, 7);
const placement = fc.record({
  chassis: fc.constantFrom('a', 'b'),
  sequence,
  state: mostly('up', 'claimed', 'released'),
});
const anyCase = fc.record({
  northbound: mostly('connected', 'unreachable'),
  southbound: mostly('connected', 'unreachable', 'not_configured'),
  hasDiverged: mostly(false, true),
  isHeldBack: mostly(false, true),
  isCountUnchecked: mostly(false, true),
  departed: mostly([], [{ name: 'c', mayHoldAny: true }], [{ name: 'c', mayHoldAny: false }]),
  refusal: mostly(undefined, 'refused'),
  failure: mostly(undefined, 'broken'),
  isOutstanding: mostly(false, true),
  translated: sequence,
  placements: fc.array(fc.option(placement, { nil: undefined }), { maxLength: 3 }),
  listed: fc.nat(3),
});

test('"enforced" is said exactly when all the evidence is there', () => {
  const seen = new Set();
  fc.assert(
    fc.property(anyCase, ({ placements, listed, failure, isOutstanding, ...rest }) => {
      const interfaces = placements.slice(0, listed).map((_, index) => String(index));
      const others = placements.slice(listed);
      const bindings = others.flatMap((each) => (each ? [[each, 1]] : []));
      const { state } = statusOf(
        {
          interfaces,
          counted: { count: others.length, bindings },
          failure,
          isOutstanding,
          sequence: 5,
        },
        { ...rest, issued: 6, placementOf: (id) => placements[id], placementAt: (each) => each },
      );
      const held = placements.filter((each) => each !== undefined);
      const isProven =
        rest.northbound === 'connected' &&
        rest.southbound === 'connected' &&
        !(
          rest.hasDiverged ||
          rest.isHeldBack ||
          rest.isCountUnchecked ||
          failure ||
          isOutstanding
        ) &&
        [5, 6].includes(rest.translated) &&
        held.some((each) => each.state === 'up') &&
        held.every((each) => each.state !== 'claimed' && [5, 6].includes(each.sequence)) &&
        (placements.every((each) => each?.state === 'up') || !rest.departed[0]?.mayHoldAny);
      expect(state === 'enforced').toBe(isProven);
      seen.add(state);
    }),
    { numRuns: 2000 },
  );
  expect([...seen].sort()).toEqual(['applied', 'enforced', 'failed', 'pending']);
});

test('a chassis that has confirmed nothing does not confirm rows that came with no number', () => {
  const counted = { count: 0, bindings: [] };
  const survey = { interfaces: ['one'], counted, isOutstanding: false, sequence: 0 };
  const stateAt = (sequence) =>
    statusOf(survey, {
      northbound: 'connected',
      southbound: 'connected',
      departed: [],
      issued: sequence,
      translated: sequence,
      placementOf: () => ({ chassis: 'a', sequence, state: 'up' }),
    }).state;
  expect([stateAt(0), stateAt(1)]).toEqual(['applied', 'enforced']);
});
