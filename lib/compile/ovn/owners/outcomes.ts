import { groupBy } from '@/lib/policy/group-by';
import {
  intersectTraffic,
  isNoTraffic,
  NO_TRAFFIC,
  subtractTraffic,
  type TrafficSet,
  unionTraffic,
} from '@/lib/policy/sets/traffic-set';

import { atMost, type Bounds } from '../match';

export type Verdict = 'allow' | 'drop' | 'pass';
export type Moment = 'before' | 'after';

/** An ACL, or whatever else acts like one. */
export interface Step {
  /** A packet must get through every stage. One that nothing matches does. */
  stage: number;
  tier: number;
  priority: number;
  verdict: Verdict;
  match: Bounds;
  /** By default it is there at both moments. */
  only?: Moment;
  /** It drops by the state of a connection, which an untracked packet lacks. */
  needsTracking?: boolean;
}

/** What may become of packets. One whose fate is not known is in several. */
export type Outcomes = Record<'opens' | 'closes' | 'staysOpen' | 'staysShut', TrafficSet>;

type State = Verdict | 'undecided';
type Packets = Record<Moment, State> & { traffic: TrafficSet };

/**
 * Walks the ACLs as OVN does, for both moments at once. So an ACL that we cannot read leaves no doubt
 * where it would decide alike before and after.
 */
export function outcomesOf(traffic: TrafficSet, steps: readonly Step[]): Outcomes {
  const ordered = steps.toSorted(
    (a, b) => a.stage - b.stage || a.tier - b.tier || b.priority - a.priority,
  );
  let all: Packets[] = [{ before: 'undecided', after: 'undecided', traffic }];
  for (const stage of groupBy(ordered, ({ stage }) => stage).values()) {
    for (const tier of groupBy(stage, ({ tier }) => tier).values()) {
      const ranks = [...groupBy(tier, ({ priority }) => priority).values()];
      all = reopen(ranks.flatMap(inAnyOrder).reduce(take, all), 'pass');
    }
    all = reopen(all, 'allow');
  }
  const found = (before: State, after: State): TrafficSet =>
    all.find((each) => each.before === before && each.after === after)?.traffic ?? NO_TRAFFIC;
  return {
    opens: found('drop', 'undecided'),
    closes: found('undecided', 'drop'),
    staysOpen: found('undecided', 'undecided'),
    staysShut: found('drop', 'drop'),
  };
}

/** OVN leaves a tie undefined: any of the ACLs may come first, and another at the other moment. */
function inAnyOrder(tied: readonly Step[]): readonly Step[] {
  if (new Set(tied.map(({ verdict }) => verdict)).size === 1) return tied;
  const perhaps = tied.map((step) => ({ ...step, match: atMost(step.match.possibly) }));
  return [...perhaps, ...perhaps, ...tied];
}

function take(all: readonly Packets[], { verdict, match, only }: Step): Packets[] {
  return merged(
    all.flatMap((packets) => {
      const next = (moment: Moment): State =>
        packets[moment] === 'undecided' && (only ?? moment) === moment ? verdict : packets[moment];
      const [before, after] = [next('before'), next('after')];
      if (before === packets.before && after === packets.after) return [packets];
      return [
        { ...packets, traffic: subtractTraffic(packets.traffic, match.surely) },
        { before, after, traffic: intersectTraffic(packets.traffic, match.possibly) },
      ];
    }),
  );
}

function reopen(all: readonly Packets[], ended: State): Packets[] {
  const next = (state: State): State => (state === ended ? 'undecided' : state);
  return merged(
    all.map((each) => ({ ...each, before: next(each.before), after: next(each.after) })),
  );
}

function merged(all: readonly Packets[]): Packets[] {
  const present = all.filter(({ traffic }) => !isNoTraffic(traffic));
  return [...groupBy(present, ({ before, after }) => `${before} ${after}`).values()].map(
    (same) => ({ ...same[0], traffic: unionTraffic(same.map(({ traffic }) => traffic)) }),
  );
}
