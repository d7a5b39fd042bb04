import type { ImpactEffect } from '@/lib/model/schemas/impact';
import { allowancesOf } from '@/lib/policy/evaluator';
import { groupBy } from '@/lib/policy/group-by';
import type { Effect } from '@/lib/policy/impact/effects';
import { type Remote, remoteKey } from '@/lib/policy/rule';
import { overlap } from '@/lib/policy/sets/blocks';

import type { Comparison } from './comparisons';

const NOT_COMPARED = "Another project's addresses are not compared with other rules, so";
const IN_DOUBT = {
  opens: `${NOT_COMPARED} some of what opens may be open already`,
  closes: `${NOT_COMPARED} some of what closes may stay open`,
};

/** Says so where a concealed group's real addresses could make an effect smaller than it is told. */
export function concealmentNotes(
  { before, after, standIns }: Comparison,
  effects: readonly Effect[],
): string[] {
  if (!standIns) return [];
  const isConcealed = (remote: Remote): boolean =>
    'id' in remote && standIns.concealed.has(remote.id);
  const alike = groupBy(
    effects.filter(({ remote }) => remote.kind !== 'anywhere'),
    ({ effect, direction, family }) => `${effect} ${direction} ${family}`,
  );
  const doubted = [...alike.values()].filter((same) => {
    const [{ effect, direction, family }] = same;
    const others = allowancesOf(effect === 'opens' ? before : after, direction).filter(
      ({ rule }) => rule.family === family,
    );
    const concealed = others.filter(({ rule }) => isConcealed(rule.remote));
    return same.some(({ remote, services }) =>
      (isConcealed(remote) ? others : concealed).some(
        // A member that leaves may share its address with one that stays.
        (other) =>
          overlap(other.services, services) &&
          (effect === 'closes' || remoteKey(other.rule.remote) !== remoteKey(remote)),
      ),
    );
  });
  return [...new Set(doubted.map(([{ effect }]) => IN_DOUBT[effect]))];
}

/** Words the effects that come only once a temporary rule has expired. */
export function laterNotes(
  later: readonly Effect[],
  now: readonly Effect[],
  tell: (effects: readonly Effect[]) => ImpactEffect[],
  { before, after }: Comparison,
): string[] {
  if (later.length === 0) return [];
  // What a temporary operator rule holds back is not open yet, or not closed yet.
  const isHeldBack = [before, after].some(({ operatorRules }) =>
    operatorRules?.some(({ expiresAt }) => expiresAt),
  );
  const verbs = isHeldBack
    ? { opens: 'Opens later', closes: 'Closes later' }
    : { opens: 'Keeps open for longer', closes: 'Closes sooner' };
  // One by one, since two families that are told together now may expire apart.
  const textOf = (effect: Effect): string | undefined => tell([effect])[0]?.text;
  const told = new Set(now.map(textOf));
  const notes = tell(later.filter((effect) => !told.has(textOf(effect)))).map(
    ({ effect, text }) => {
      const traffic = text.slice(text.indexOf(' ') + 1);
      return `${verbs[effect]}: ${traffic}`;
    },
  );
  return [...new Set(notes)];
}
