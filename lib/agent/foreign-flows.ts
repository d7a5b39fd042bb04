import { PRIORITY, TABLE } from '@/lib/compile/openflow/pipeline';

import type { BridgeView } from './switch/database';
import type { LiveFlow } from './switch/tools';

/** What a bridge in standalone mode starts with. */
export const NORMAL_FLOW = 'priority=0 actions=NORMAL';

/** Left out when a flow is printed. */
const DEFAULT_PRIORITY = 32768;

export function isNormalFlow({ text }: LiveFlow): boolean {
  return /^(cookie=\w+, )?(priority=\d+ )?actions=NORMAL$/.test(text);
}

export function findBypass(bridge: BridgeView, foreign: readonly LiveFlow[]): string | undefined {
  const flow = foreign.find(outranksGuards)?.text.slice(0, 200);
  if (flow) {
    return `A flow that is not ours has a priority of 90 or more, and may bypass the guards: ${flow}`;
  }
  // NORMAL then delivers to whoever joined a group, even to a port that is out of flooding.
  if (!bridge.snoopsMulticast) return undefined;
  return (
    'Multicast snooping takes packets past the guards. Turn it off with: ' +
    `ovs-vsctl set Bridge ${bridge.name} mcast_snooping_enable=false`
  );
}

/** Whether a flow that is not ours may take a packet before a guard has judged it. */
function outranksGuards({ text }: LiveFlow): boolean {
  const [place = '', actions] = text.split(/\bactions=/);
  const table = Number(/\btable=(\d+)/.exec(place)?.[1] ?? 0);
  const priority = Number(/\bpriority=(\d+)/.exec(place)?.[1] ?? DEFAULT_PRIORITY);
  const tables: number[] = Object.values(TABLE);
  return tables.includes(table) && priority >= PRIORITY.drop && actions !== 'drop';
}
