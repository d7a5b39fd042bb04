import { failureOf } from '@/lib/services/adoption/condition';
import { sightTap } from '@/lib/services/adoption/taps';

import type { Tracked } from './directed';
import type { AgentState } from './types';

/** Fails an adopted TAP that is no longer as accepted. */
export function withTapCondition(
  tracked: Tracked,
  agent: AgentState | undefined,
  isOwnStatus: boolean,
): Tracked {
  if (!tracked.adoption || tracked.failure || !agent?.isLive) return tracked;
  const { condition } = sightTap(tracked.adoption, agent.report ?? undefined);
  return { ...tracked, failure: failureOf(condition, isOwnStatus) };
}
