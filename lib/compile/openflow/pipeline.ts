import type { Direction } from '@/lib/policy/rule';

import type { Action } from './flow';
import type { Masked } from './match';

/**
 * A frame is judged by its sender's guard, switched, and judged again by each receiver's guard.
 * All of that happens in three tables, so two registers say where it is: `reg6` holds the id of the
 * object that is judging it, and `reg7` the stage. `operator/lookup.ts` has their upper bits.
 */
export const TABLE = { ports: 0, ingress: 10, egress: 11 } as const;

export const STAGE = {
  arrived: 0,
  /** The sender's guard has let it out. */
  sent: 1,
  /** The sender's guard is judging it. */
  egress: 2,
  /** A receiver's guard is judging it. */
  ingress: 3,
  /** No guard is left to see it; it belongs to the bridge's own flows. */
  done: 4,
  /** On a closed bridge, in place of `NORMAL`: it gets its VLAN, and its sender is learned. */
  entering: 5,
  /** Then it goes out, by the port in the register's upper half if one is known. */
  leaving: 6,
} as const;

/** Added to the stages `egress` and `ingress`. */
export const TRACKED = 0x10;
export const ADMITTED = 0x20;

/** The stages `arrived` and `sent`. */
export const SWITCHING: Masked = { value: 0, mask: 0xfffffffe };

/** The kind reserves 90 to 130. Flows of one priority never disagree about a packet's fate. */
export const PRIORITY = {
  /** Table 0: posing as a metadata listener, or talking to another bridge's. */
  listenerFence: 127,

  // Table 0, from a guarded port.
  /** ARP, and what a guest sends before it has an address. */
  beforeAddress: 125,
  pinnedSource: 120,
  /** From a port with port security off, under a MAC that is not its own. */
  anySource: 118,
  /** Sealed ports carry that VLAN, so nobody may send in it. */
  sealVlan: 116,
  unpinned: 115,

  // Table 0 of a closed bridge, from a port with no guard.
  throughGate: 114,
  gate: 113,

  // Table 0, to a guarded port.
  backToSender: 112,
  /** ARP, neighbour discovery and DHCP replies, which need no rule. */
  linkControl: 110,
  pinnedDestination: 108,
  undeliverable: 106,

  // Table 0, switching.
  /** A request for metadata, from a port whose address proves nothing. */
  unguardedCaller: 105,
  otherVlan: 104,
  /** A pinned MAC, as the source of a frame from an unguarded port. */
  impostor: 102,
  /** An address pair's MAC may have several holders, the MAC's owner among them. */
  toSharedMac: 101,
  toMac: 100,
  /** Metadata that no guard is going to deliver, as after forged ARP. */
  strayReply: 97,
  /** A MAC that a guard has just let go of, until the switch has forgotten its port. */
  departingMac: 96,
  toEveryone: 95,

  // Tables 10 and 11.
  commit: 130,
  pass: 129,
  rogueServer: 128,
  /** What the operator rules let go on with no connection. */
  passAlone: 127,
  /** A connection that may be older than its guard. */
  labelOlder: 127,
  /** DHCP requests and honest neighbour discovery, which need no rule. */
  clientControl: 126,
  operatorVerdict: 125,
  forgedDiscovery: 124,
  /** A guest's answer to a packet that it sent itself. */
  askAsForged: 124,
  /** For a packet that may be a reply, though conntrack does not say so. */
  askAsReply: 123,
  /** A fragment shows no ports, so it is reassembled before a stateless rule may see it. */
  reassemble: 122,
  /** Protocol 0, whose addresses conntrack does not show. */
  askWithoutTuple: 122,
  askOperator: 121,
  /** Ahead of stateless rules, which would let a request out and not its reply in. */
  metadata: 120,
  statelessRule: 118,
  /** Clauses have priorities of their own, since a flow cannot be both a clause and a rule. */
  statelessClauses: [117, 116, 119],
  track: 115,
  /** A reply is judged by the rules of the direction in which its connection began. */
  reply: 113,
  /** A connection that conntrack took up the wrong way round, and that the rules admit. */
  turned: 112,
  statefulRule: 110,
  statefulClauses: [109, 108, 111],
  icmp: 107,
  defaultAllow: 95,
  /** Drops too, and tells the agent. */
  reportedDrop: 91,
  drop: 90,

  // Tables 10 and 11, forwarding on a closed bridge.
  /** A tag with no VLAN id, which counts as none. */
  priorityTag: 125,
  groupAddress: 120,
  nativeVlan: 115,
  carriedVlan: 110,
  learnedMac: 105,
  foreignVlan: 100,
  anyPort: 90,
} as const;

/** Where an object's flows go. */
export interface Attachment {
  id: number;
  ofport: number;
}

export function setStage(value: number): Action {
  return { kind: 'set', register: 'reg7', value };
}

export function setObject(value: number): Action {
  return { kind: 'set', register: 'reg6', value };
}

export function goTo(table: number): Action {
  return { kind: 'resubmit', table };
}

/** The stage, whether or not the packet has been through conntrack. */
export function judging(direction: Direction): Masked {
  return { value: STAGE[direction], mask: 0xffffffff - TRACKED };
}

/** Ends a guard's part, and lets the packet go on. */
export function pass(direction: Direction, { ofport }: Attachment): Action[] {
  if (direction === 'ingress') return [{ kind: 'output', port: ofport }];
  return [{ kind: 'forget-connection' }, setObject(0), setStage(STAGE.sent), goTo(TABLE.ports)];
}

/** Passes a tracked packet, committing its connection if it is new. */
export const ADMIT: readonly Action[] = [
  { kind: 'set-bit', register: 'reg7', bit: Math.log2(ADMITTED) },
  goTo(TABLE.ingress),
];

/** Hands a frame to an object's ingress. */
export function deliverTo(id: number): Action[] {
  return [setObject(id), setStage(STAGE.ingress), goTo(TABLE.ports)];
}
