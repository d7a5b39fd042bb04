// A guard asks for the operator's verdict as one calls a function: it puts the address of a rule set
// into `reg6` and resubmits, and the shared flows answer in bits of `reg7`. No guard's flow matches
// such an address, so the shared flows have all the priorities of table 10 to themselves.
import type { Direction } from '@/lib/policy/rule';

import type { Action, Flow } from '../flow';
import type { Masked } from '../match';
import { goTo, PRIORITY, setObject, TABLE } from '../pipeline';

/** Places in `reg7`, above the stage. */
export const BIT = {
  /** The operator rules have been asked. The groups' flows match only then. */
  judged: 6,
  /** It is to pass on its own, with no connection, unless it is denied. */
  alone: 7,
  allowed: 8,
  denied: 9,
  /** Some rule has matched, be it a `pass`. */
  decided: 10,
  listed: 11,
  /** Of the connection that the packet would be a reply in. */
  replyAllowed: 12,
  replyDenied: 13,
  /** From here up: whether each of a page's lists has the remote address. */
  firstList: 16,
} as const;

export type Bits = Partial<Record<keyof typeof BIT, boolean>>;

/**
 * Where a connection's remote address and port are read from: the packet as its first, the packet as
 * a reply in it, conntrack, or a conntrack entry that was taken up the wrong way round.
 */
export const VIEWS = ['packet', 'reply', 'original', 'turned'] as const;
export type View = (typeof VIEWS)[number];

export interface Question {
  /** That of the connection's first packet. */
  direction: Direction;
  view: View;
}

const SHARED = 0x80000000;

/** Ends a lookup that nothing matched, before a flow of the bridge's owner could. */
export const NO_ANSWER: Flow = {
  table: TABLE.ingress,
  priority: PRIORITY.drop,
  match: { reg6: { value: SHARED, mask: SHARED } },
  actions: [],
};

export function listAddress(id: number): number {
  return SHARED + id * 0x10000;
}

/** Step 0 is the way in. */
export function stepAddress(id: number, { direction, view }: Question, step: number): number {
  return listAddress(id) + step * 8 + VIEWS.indexOf(view) * 2 + Number(direction === 'egress');
}

export function call(address: number): Action[] {
  return [setObject(address), goTo(TABLE.ingress)];
}

/** The rule set takes `denied` back first, so a packet is dropped if the set's flows are missing. */
export function ask(ruleSetId: number, question: Question): Action[] {
  const start = load(BIT.allowed, 3, 1 << (BIT.denied - BIT.allowed));
  return [start, ...call(stepAddress(ruleSetId, question, 0))];
}

export function load(bit: number, width: number, value: number): Action {
  return { kind: 'set-bits', bit, width, value };
}

export function setBit(name: keyof typeof BIT): Action {
  return { kind: 'set-bit', register: 'reg7', bit: BIT[name] };
}

export function copyBit(from: number, to: number): Action {
  return { kind: 'copy-bit', from, to };
}

export function withBits(bits: Bits, { value, mask }: Masked = { value: 0, mask: 0 }): Masked {
  for (const [name, isSet] of Object.entries(bits)) {
    const bit = 1 << BIT[name as keyof typeof BIT];
    [value, mask] = [isSet ? value | bit : value, mask | bit];
  }
  return { value, mask };
}

export function oppositeOf(direction: Direction): Direction {
  return direction === 'ingress' ? 'egress' : 'ingress';
}
