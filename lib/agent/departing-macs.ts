import { BRIDGE_ID, cookieFor } from '@/lib/compile/openflow/cookie';
import { printFlows } from '@/lib/compile/openflow/flow';
import { PRIORITY, SWITCHING, TABLE } from '@/lib/compile/openflow/pipeline';

import type { FlowSet } from './flow-set';
import type { LiveFlow } from './switch/tools';

/** No version of the shared flows has it, so fences that a crash leaves behind show as drift. */
export const FENCE_COOKIE = cookieFor(BRIDGE_ID, []);

const TO_A_MAC = new RegExp(
  `\\bpriority=(?:${PRIORITY.toSharedMac}|${PRIORITY.toMac}|${PRIORITY.departingMac}),` +
    `\\S*\\bdl_dst=([\\da-f:]{17})`,
);

/**
 * Drop flows for the MACs that guards are about to let go of, as when a TAP is shut or loses an
 * address pair. Until the switch has forgotten where they were, NORMAL would deliver to them unjudged.
 */
export function fencesForDepartingMacs(
  live: readonly LiveFlow[],
  planned: readonly FlowSet[],
): string[] {
  const macsIn = (lines: readonly string[]): string[] =>
    lines.flatMap((line) => TO_A_MAC.exec(line)?.[1] ?? []);
  // An object with no flows left is meant to be open.
  const sets = planned.filter(({ isList }) => !isList);
  const owners = new Set<number | undefined>([BRIDGE_ID, ...sets.map(({ id }) => id)]);
  const held = macsIn(live.filter(({ owner }) => owners.has(owner)).map(({ text }) => text));
  const kept = new Set(sets.flatMap(({ lines }) => macsIn(lines)));
  const fences = held
    .filter((mac) => !kept.has(mac))
    .map((destinationMac) => ({
      table: TABLE.ports,
      priority: PRIORITY.departingMac,
      match: { reg7: SWITCHING, destinationMac },
      actions: [],
    }));
  return printFlows(fences).map((flow) => `cookie=${FENCE_COOKIE},${flow}`);
}
