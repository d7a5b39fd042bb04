import type { ImpactEffect } from '@/lib/model/schemas/impact';
import { sumOf } from '@/lib/policy/sum-of';

import type { Entry } from './schema';

export interface BriefImpact {
  interfaces: number;
  /** Missing when only other projects felt the change. */
  firstLine?: string;
  /** Missing when that line is a note. */
  firstEffect?: ImpactEffect['effect'];
  moreLines: number;
}

/** For a list, which must not carry each entry's thousands of port ranges to the browser. */
export type BriefEntry = Omit<Entry, 'impact'> & { impact: BriefImpact };

export function briefEntry(entry: Entry): BriefEntry {
  const { cases, elsewhere } = entry.impact;
  const felt = cases.filter((each) => each.interface_count > 0);
  const effects = felt.flatMap((each) => each.effects);
  const lines = new Set([
    ...effects.map(({ text }) => text),
    ...felt.flatMap(({ notes }) => notes),
  ]);
  const leftOut = sumOf(felt, ({ more_effects: left }) => (left ? left.opens + left.closes : 0));
  const impact = {
    interfaces: sumOf(felt, (each) => each.interface_count) + elsewhere.interfaces,
    firstLine: [...lines][0],
    firstEffect: effects[0]?.effect,
    moreLines: lines.size - 1 + leftOut,
  };
  return { ...entry, impact };
}
