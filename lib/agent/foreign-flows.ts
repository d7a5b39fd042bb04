import { PRIORITY, TABLE } from '@/lib/compile/openflow/pipeline';

import type { Placement } from './plan';
import type { BridgeView } from './switch/database';
import type { LiveFlow } from './switch/tools';

/** What a bridge in standalone mode starts with. */
export const NORMAL_FLOW = 'priority=0 actions=NORMAL';

/** Left out when a flow is printed. */
const DEFAULT_PRIORITY = 32768;

export function isNormalFlow({ text }: LiveFlow): boolean {
  return /^(cookie=\w+, )?(priority=\d+ )?actions=NORMAL$/.test(text);
}

export function placeOf({ text }: LiveFlow): { table: number; priority: number; actions: string } {
  const [place = '', actions = ''] = text.split(/\bactions=/);
  const table = Number(/\btable=(\d+)/.exec(place)?.[1] ?? 0);
  const priority = Number(/\bpriority=(\d+)/.exec(place)?.[1] ?? DEFAULT_PRIORITY);
  return { table, priority, actions };
}

export function findBypass(
  bridge: BridgeView,
  foreign: readonly LiveFlow[],
  placements: readonly Placement[],
): string | undefined {
  const flow = foreign.find(outranksGuards)?.text.slice(0, 200);
  if (flow) {
    return `A flow that is not ours has a priority of 90 or more, and may bypass the guards: ${flow}`;
  }
  const skipping = findDelivery(foreign, placements) ?? findRegisterChange(foreign);
  if (skipping) {
    return `A flow that is not ours may take packets past the guards: ${skipping.text.slice(0, 200)}`;
  }
  // NORMAL then delivers to whoever joined a group, even to a port that is out of flooding.
  if (!bridge.snoopsMulticast) return undefined;
  return (
    'Multicast snooping takes packets past the guards. Turn it off with: ' +
    `ovs-vsctl set Bridge ${bridge.name} mcast_snooping_enable=false`
  );
}

/** `FLOOD` spares guarded ports only until Open vSwitch is reloaded, and `ALL` never does. */
function findDelivery(
  foreign: readonly LiveFlow[],
  placements: readonly Placement[],
): LiveFlow | undefined {
  const guarded = placements.filter(({ flows, ofport }) => flows && ofport);
  const macsByPort = new Map(guarded.map(({ ofport, policy }) => [ofport, policy?.allowedMac]));
  return foreign.find((flow) => {
    const { actions } = placeOf(flow);
    if (/(^|[,(])(FLOOD|ALL)\b/.test(actions)) return true;
    // Frames for a guard's own MAC never come this far, so a learning switch's flow is harmless.
    const [, destination] = /\bdl_dst=([\da-f:]{17})[ ,]/.exec(flow.text) ?? [];
    return Array.from(actions.matchAll(/\b(?:output:|output\(port=|enqueue:)(\d+)/g), ([, port]) =>
      Number(port),
    ).some(
      (port) => macsByPort.has(port) && (!destination || destination !== macsByPort.get(port)),
    );
  });
}

/** Our registers matter only to a packet that is sent back into our tables. */
function findRegisterChange(foreign: readonly LiveFlow[]): LiveFlow | undefined {
  const doing = (pattern: RegExp): LiveFlow | undefined =>
    foreign.find((flow) => pattern.test(placeOf(flow).actions));
  const returns = doing(/(resubmit\(\w*,|goto_table:|ct\([^)]*table=)(0|10|11)\b/);
  return returns && doing(/->(NXM_NX_REG[67]|reg[67]|xreg3|xxreg1)\b/);
}

/** Whether a flow that is not ours may take a packet before a guard has judged it. */
function outranksGuards(flow: LiveFlow): boolean {
  const { table, priority, actions } = placeOf(flow);
  const tables: number[] = Object.values(TABLE);
  return tables.includes(table) && priority >= PRIORITY.drop && actions !== 'drop';
}
