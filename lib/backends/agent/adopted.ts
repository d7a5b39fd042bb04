import { failureOf } from '@/lib/resources/adoption/condition';
import { sightTap } from '@/lib/resources/adoption/taps';

import type { AgentState } from '../agent-types';
import type { Tracked } from './directed';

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
