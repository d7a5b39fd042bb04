import fc from 'fast-check';
import { describe, expect, it } from 'vitest';

import { entriesAfter, keptOpen, notAmong, planRemoval } from './port-entries';
import { formatRanges, portSet, subtract } from './port-set';

const range = fc
  .tuple(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 0, max: 12 }))
  .map(([min, length]) => ({ min, max: min + length }));
const entries = fc.array(range, { maxLength: 8 }).map((ranges) => notAmong([], ranges));
const ports = fc.array(range, { maxLength: 4 }).map(portSet);

describe('planRemoval', () => {
  it('splits a range around a port inside it', () => {
    const plan = planRemoval([{ min: 500, max: 600 }], portSet([{ min: 550, max: 550 }]), true);
    expect(formatRanges(plan.remove)).toBe('500-600');
    expect(formatRanges(plan.add)).toBe('500-549, 551-600');
  });

  it('with splitting, closes exactly the ports asked for', () => {
    fc.assert(
      fc.property(entries, ports, (stored, unwanted) => {
        const after = entriesAfter(stored, planRemoval(stored, unwanted, true));
        expect(portSet(after)).toEqual(subtract(portSet(stored), unwanted));
      }),
    );
  });

  it('removes only stored entries, stores none twice, and never closes other ports or opens any', () => {
    fc.assert(
      fc.property(entries, ports, fc.boolean(), (stored, unwanted, split) => {
        const plan = planRemoval(stored, unwanted, split);
        const after = entriesAfter(stored, plan);
        expect(notAmong(stored, plan.remove)).toEqual([]);
        expect(notAmong([], after)).toEqual(after);
        expect(subtract(portSet(after), portSet(stored))).toEqual([]);
        expect(subtract(subtract(portSet(stored), portSet(after)), unwanted)).toEqual([]);
      }),
    );
  });

  it('without splitting, names the entry that keeps a port open', () => {
    const http = { min: 80, max: 80 };
    const stored = [{ min: 70, max: 90 }, http];
    const plan = planRemoval(stored, portSet([http]), false);
    expect(plan).toEqual({ remove: [http], add: [] });
    expect(keptOpen(stored, plan, portSet([http]))).toEqual({ ports: [http], by: [stored[0]] });
  });
});
