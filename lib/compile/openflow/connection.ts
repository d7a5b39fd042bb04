import type { Family } from '@/lib/policy/prefix';
import type { Direction } from '@/lib/policy/rule';

import { TURNED_BIT } from '../ovn/watch';
import type { Action, Flow } from './flow';
import type { Masked } from './match';
import { ADMITTED, PRIORITY, STAGE, TABLE, TRACKED } from './pipeline';

/** Places in `ct_label`. */
export const LABEL = {
  /** Its first packet came to the guest. */
  ingress: 28,
  /** The guest sent its first packet, which it had not been sent. */
  egress: 29,
  /** It may be older than the guard, so that what conntrack takes for its client is its server. */
  maybeTurned: 30,
  turned: TURNED_BIT,
} as const;

/** For a connection of this protocol, no datapath shows the first packet's addresses: they read as zero. */
export const PROTOCOL_WITHOUT_TUPLE = 0;

export function labelled(name: keyof typeof LABEL, isSet = true): Masked {
  const mask = 2 ** LABEL[name];
  return { value: isSet ? mask : 0, mask };
}

/**
 * Every guard notes where a connection began, since a guest that may send from another's address
 * could make one up before any operator rule binds it.
 */
export function commitFlow(
  id: number,
  direction: Direction,
  family: Family,
  onward: readonly Action[],
): Flow {
  return {
    table: TABLE.ingress,
    priority: PRIORITY.commit,
    match: {
      reg6: id,
      reg7: STAGE[direction] + TRACKED + ADMITTED,
      connection: ['+trk', '+new'],
      // A router may send a packet back out of the port that it came in by.
      connectionLabel: direction === 'egress' ? labelled('ingress', false) : undefined,
      ip: { family },
    },
    actions: [{ kind: 'commit', zone: id, labelBits: [LABEL[direction]] }, ...onward],
  };
}
