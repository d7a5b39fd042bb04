import { groupBy } from '@/lib/policy/group-by';
import { fingerprintOf } from '@/lib/policy/normalize-rule';
import type { PortSet } from '@/lib/policy/port-set';
import type { StoredRule } from '@/lib/policy/rule';

import { type Contents, withPlainPorts, withPlainRemotes } from '../flatten';
import { hasPortRange, keyWithoutPorts, portsOf } from './fold';
import type { Note, PlannedRule } from './plan';

export type GroupRule = Omit<StoredRule, 'id'>;
type HeldRule = StoredRule & { expires_at: Date | null };
type Flat = Omit<HeldRule, 'id'>;

export interface Comparison<Held> {
  missing: PlannedRule[];
  /** How many of the file's rules are there already, or are in it twice. */
  present: number;
  /** The rules that are there, and admit something that the file does not list. */
  extra: Held[];
  notes: Note[];
}

/**
 * Compares a file's rules with those of the same groups. A rule with a port group or an address
 * group stands for the plain rules that it spells out, so a folded import is recognised again.
 */
export function compareRules<Held extends HeldRule>(
  planned: readonly PlannedRule[],
  held: readonly Held[],
  contents: Contents,
  isExtraRemoved: (rule: Held) => boolean,
): Comparison<Held> {
  const wanted = [...groupBy(planned, ruleKey).values()].map((same) => same.reduce(longerLived));
  const [plannedByKey, isListed] = [byKey(wanted), containedIn(wanted, contents)];
  const extra = held.filter((rule) => {
    if (plannedByKey.has(ruleKey(rule))) return false;
    const parts = usesContents(rule) ? withPlainRemotes(rule, contents) : [];
    const isWhole = (part: Held): boolean => withPlainPorts(part, contents).every(isListed);
    return parts.length === 0 || !parts.every(isWhole);
  });

  const removed = new Set(extra.filter(isExtraRemoved));
  const kept = held.filter((rule) => !removed.has(rule));
  const keptByKey = byKey(kept);
  const isSpelledOut = containedIn(
    kept.filter(usesContents).flatMap((rule) => withPlainRemotes(rule, contents)),
    contents,
  );
  const notes: Note[] = [];
  const missing = wanted.filter((rule) => {
    const same = keptByKey.get(ruleKey(rule));
    if (same && endOf(same) !== endOf(rule)) {
      const lifetime = same.expires_at ? `until ${same.expires_at.toISOString()}` : 'for good';
      const message = `The same rule is there ${lifetime}, and stays so.`;
      notes.push({ place: rule.place, level: 'warning', message });
    }
    return !same && !isSpelledOut(rule);
  });
  return { missing, present: planned.length - missing.length, extra, notes };
}

/** Equal for duplicates within one group. */
export function ruleKey(rule: GroupRule): string {
  return `${rule.security_group_id} ${fingerprintOf(rule)}`;
}

function byKey<Rule extends Flat>(rules: readonly Rule[]): Map<string, Rule> {
  return new Map(rules.map((rule) => [ruleKey(rule), rule]));
}

function endOf({ expires_at }: Flat): number {
  return expires_at?.getTime() ?? Infinity;
}

function longerLived(first: PlannedRule, second: PlannedRule): PlannedRule {
  return endOf(second) > endOf(first) ? second : first;
}

function usesContents(rule: Flat): boolean {
  return rule.port_group_id !== null || rule.remote_address_group_id !== null;
}

/** Tells whether a plain rule is among these, for as long; its ports may lie in several. */
function containedIn(rules: readonly Flat[], contents: Contents): (rule: Flat) => boolean {
  const hasPorts = (rule: Flat): boolean => rule.port_group_id !== null || hasPortRange(rule);
  const looseKey = (rule: Flat): string =>
    `${hasPorts(rule) ? `ports ${keyWithoutPorts(rule)}` : ruleKey(rule)} ${endOf(rule)}`;
  const runs = groupBy(rules, looseKey);
  const portsByKey = new Map<string, PortSet>();
  return (rule) => {
    const key = looseKey(rule);
    const run = runs.get(key);
    if (!run || rule.port_group_id !== null) return false;
    if (!hasPortRange(rule)) return true;
    const ports =
      portsByKey.get(key) ?? portsOf(run.flatMap((each) => withPlainPorts(each, contents)));
    portsByKey.set(key, ports);
    const [first, last] = [Number(rule.port_range_min), Number(rule.port_range_max)];
    return ports.some(({ min, max }) => min <= first && last <= max);
  };
}
