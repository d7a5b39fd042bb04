import type { PortRange } from '@/lib/policy/port-set';

// A range's id is its rule's UUID, with the two ports in place of the last eight digits. So it needs
// no storage, outlasts changes to the other ranges, and sorts as the range does.

const STEM_LENGTH = 28;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

/** What a rule's id and the ids of its ranges have in common. */
export function stemOf(id: string): string {
  return id.slice(0, STEM_LENGTH);
}

export function rangeId(ruleId: string, { min, max }: PortRange): string {
  return stemOf(ruleId) + (min * 0x10000 + max).toString(16).padStart(8, '0');
}

/** The range that an id stands for, unless it is a rule's own. */
export function rangeIn(id: string): PortRange {
  const digits = parseInt(id.slice(STEM_LENGTH), 16);
  return { min: Math.floor(digits / 0x10000), max: digits % 0x10000 };
}

/** Selects the rule that an id may be a range of. */
export function ruleBehind(id: string): { id: { gte: string; lte: string } }[] {
  const stem = stemOf(id);
  return UUID.test(id) ? [{ id: { gte: `${stem}00000000`, lte: `${stem}ffffffff` } }] : [];
}
