import type { Direction } from '@/lib/policy/rule';
import {
  intersectTraffic,
  isNoTraffic,
  sameTraffic,
  subtractTraffic,
  type TrafficSet,
} from '@/lib/policy/sets/traffic-set';

import { PRIORITY } from '../acl';
import { atMost, exactly } from '../match';
import type { Moment, Step } from './outcomes';
import { type PortRules, STAGE } from './port-rules';

/** What the ACLs of operator rules, or of a quarantine, decide for a port. The two sets share no packet. */
export interface OperatorAcls {
  allow: TrafficSet;
  drop: TrafficSet;
  isQuarantine: boolean;
}

/** The priorities that they may have. A rule takes one, so this holds for twice the default limit. */
const OF_POLICIES = {
  high: PRIORITY.statelessReplies,
  low: PRIORITY.firstOperatorRule - 4000,
};
const OF_QUARANTINE = { high: PRIORITY.forensic, low: PRIORITY.quarantine };

const MOMENTS = ['before', 'after'] as const;
const VERDICTS = ['drop', 'allow'] as const;

/** Where an owner's ACL lies among their priorities, either may come first. */
export function operatorSteps(
  above: Record<Moment, OperatorAcls>,
  { addresses, implied }: PortRules,
  direction: Direction,
): Step[] {
  const { before, after } = above;
  const owners = [...addresses, ...implied].flatMap(({ acls }) => acls[direction]);
  const stepsOf = (traffic: TrafficSet, verdict: Step['verdict'], only?: Moment): Step[] => {
    if (isNoTraffic(traffic)) return [];
    const { high, low } = above[only ?? 'after'].isQuarantine ? OF_QUARANTINE : OF_POLICIES;
    const place = { stage: STAGE.acls, tier: 0, verdict, only };
    // Just outside the range, and apart by verdict, so that they tie with nothing.
    const apart = verdict === 'drop' ? 0.25 : 0.5;
    const isContested = owners.some(({ priority }) => low <= priority && priority <= high);
    return [
      ...(isContested ? [{ ...place, priority: high + apart, match: atMost(traffic) }] : []),
      { ...place, priority: low - apart, match: exactly(traffic) },
    ];
  };
  return VERDICTS.flatMap((verdict) => {
    const [was, is] = [before[verdict], after[verdict]];
    if (before.isQuarantine !== after.isQuarantine)
      return MOMENTS.flatMap((moment) => stepsOf(above[moment][verdict], verdict, moment));
    if (sameTraffic(was, is)) return stepsOf(is, verdict);
    return [
      ...stepsOf(intersectTraffic(was, is), verdict),
      ...stepsOf(subtractTraffic(was, is), verdict, 'before'),
      ...stepsOf(subtractTraffic(is, was), verdict, 'after'),
    ];
  });
}
