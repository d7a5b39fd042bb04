import type { PortPolicy } from '@/lib/formats/port-security';

import type { Action, Flow } from './flow';
import type { Match } from './match';
import { deliverTo, goTo, PRIORITY, setStage, STAGE, SWITCHING, TABLE } from './pipeline';

/**
 * One flow copies a broadcast to every guard. An OpenFlow message, and the kernel's list of actions
 * for one packet, have room for only so many.
 */
export const MAX_GUARDS_ON_BRIDGE = 500;

/** IEEE 802.1Q reserves this id, so no real network uses it. */
export const SEAL_VLAN = 4095;

export const SEAL_VLAN_DROP: Flow = {
  table: TABLE.ports,
  priority: PRIORITY.sealVlan,
  match: { reg7: STAGE.arrived, vlan: SEAL_VLAN },
  actions: [],
};

export interface Member {
  id: number;
  policy: PortPolicy;
}

/** The flows that depend on all the guards of a bridge at once. */
export function* bridgeFlows(
  members: readonly Member[],
  portsInOtherVlans: readonly number[],
): Generator<Flow> {
  if (members.length === 0) return;
  const flow = (priority: number, match: Match, actions: Action[]): Flow => {
    return { table: TABLE.ports, priority, match, actions };
  };
  const copyTo = (id: number): Action => ({ kind: 'clone', actions: deliverTo(id) });
  const leave = [setStage(STAGE.done), goTo(TABLE.ports)];

  const copies = members.map(({ id }) => copyTo(id));
  yield flow(PRIORITY.toEveryone, { reg7: SWITCHING, multicast: true }, [...copies, ...leave]);
  for (const [destinationMac, ids] of holdersOfPairMacs(members)) {
    yield flow(PRIORITY.toSharedMac, { reg7: SWITCHING, destinationMac }, [...ids].map(copyTo));
  }
  // Guards deliver with `output`, which would carry a frame out of its access VLAN.
  for (const inPort of portsInOtherVlans) {
    yield flow(PRIORITY.otherVlan, { reg7: STAGE.arrived, inPort }, leave);
  }
}

function holdersOfPairMacs(members: readonly Member[]): Map<string, Set<number>> {
  const holders = new Map<string, Set<number>>();
  for (const { id, policy } of members) {
    for (const { mac } of policy.addressPairs) {
      if (mac !== policy.allowedMac) holders.set(mac, (holders.get(mac) ?? new Set()).add(id));
    }
  }
  for (const { id, policy } of members) holders.get(policy.allowedMac)?.add(id);
  return holders;
}
