import type { OperatorOrder } from '@/lib/formats/operator-protocol';
import { statelessReplies } from '@/lib/policy/operator/stateless-replies';
import { icmpOf, TCP } from '@/lib/policy/protocol';
import type { Direction } from '@/lib/policy/rule';
import { ALL_SERVICES } from '@/lib/policy/sets/service-set';

import { labelled, PROTOCOL_WITHOUT_TUPLE } from '../connection';
import type { Action, Flow } from '../flow';
import type { Masked, Match } from '../match';
import { icmpv6, ROUTER_ADVERTISEMENT, ROUTER_SOLICITATION } from '../pin';
import {
  ADMIT,
  ADMITTED,
  goTo,
  PRIORITY,
  setObject,
  setStage,
  STAGE,
  TABLE,
  TRACKED,
} from '../pipeline';
import {
  ask,
  BIT,
  type Bits,
  copyBit,
  oppositeOf,
  type Question,
  setBit,
  withBits,
} from './lookup';

/** One port under operator rules. */
export interface Governed extends Omit<OperatorOrder, 'ruleSet'> {
  id: number;
  ruleSetId: number;
  /** Its switch has no conntrack. */
  isUntracked: boolean;
  isAdopted: boolean;
  /** Connections may turn up that are older than its guard. */
  isNewlyTracked: boolean;
  /** An operator lets it be a router. */
  isRouter: boolean;
  /** Lets a packet that has passed go on. */
  onward(direction: Direction): Action[];
}

/** The stage with `TRACKED` and `ADMITTED`. */
const STAGE_BITS = (1 << BIT.judged) - 1;

export function inStage(value: number, bits: Bits): Masked {
  return withBits({ judged: true, ...bits }, { value, mask: STAGE_BITS });
}

/** Asks, and comes back to the guard's table with the answer. */
export function judge({ id, ruleSetId }: Governed, question: Question, table: number): Action[] {
  return [...ask(ruleSetId, question), setBit('judged'), setObject(id), goTo(table)];
}

/** For a packet that goes this way: on each side of a connection, the direction in which that began. */
export function sidesOf(direction: Direction): (readonly ['-rpl' | '+rpl', Direction])[] {
  return [
    ['-rpl', direction],
    ['+rpl', oppositeOf(direction)],
  ];
}

/** Makes one of a guard's own flows wait for the operator rules, if it is about the groups' rules. */
export function belowOperator(flow: Flow, { isStateless }: Governed): Flow {
  const { table, priority, match, actions } = flow;
  const isOfGroups = priority > PRIORITY.reportedDrop && priority <= PRIORITY.metadata;
  if (table === TABLE.ports || !isOfGroups) return flow;
  const { reg7 = { value: 0, mask: 0 } } = match;
  // On its way to conntrack, after which it is judged.
  if (!isStateless && (reg7 === STAGE.ingress || reg7 === STAGE.egress)) return flow;
  const { value, mask } = typeof reg7 === 'number' ? { value: reg7, mask: STAGE_BITS } : reg7;
  const [note] = actions;
  const isStatelessRule = note?.kind === 'note' && priority > PRIORITY.track;
  return {
    ...flow,
    match: { ...match, reg7: withBits({ judged: true }, { value, mask: mask & STAGE_BITS }) },
    actions: isStatelessRule ? [note, setBit('alone'), goTo(table)] : actions,
  };
}

/** Asks for the operator's verdict on each packet of one direction, and carries it out. */
export function* verdictFlows(port: Governed, direction: Direction): Generator<Flow> {
  const table = TABLE[direction];
  const flow = (priority: number, match: Match, actions: readonly Action[]): Flow => {
    return { table, priority, match: { reg6: port.id, ...match }, actions };
  };
  const [untracked, opposite] = [STAGE[direction], oppositeOf(direction)];
  const tracked = untracked + TRACKED;
  const onward = port.onward(direction);
  // No flow but the guard's drop, and the one that reports it, takes this stage.
  const refuse = [setStage(STAGE.done), goTo(table)];
  const mayPassAlone = { alone: true, denied: false, replyDenied: false };

  if (port.isRouter) {
    const type = direction === 'ingress' ? ROUTER_SOLICITATION : ROUTER_ADVERTISEMENT;
    yield flow(
      PRIORITY.clientControl,
      { reg7: untracked, ip: { ...icmpv6(type), icmpCode: 0 } },
      onward,
    );
  }
  if (!port.isUntracked) {
    // Every packet is judged by its connection's first, so a new deny cuts both ways at once.
    for (const [side, begun] of sidesOf(direction)) {
      const match: Match = { reg7: tracked, connection: ['+trk', '-inv', side] };
      yield flow(
        PRIORITY.askOperator,
        match,
        judge(port, { direction: begun, view: 'original' }, table),
      );
      const byHeaders = { direction: begun, view: side === '+rpl' ? 'reply' : 'packet' } as const;
      for (const family of [4, 6] as const) {
        const ip = { family, protocol: PROTOCOL_WITHOUT_TUPLE };
        yield flow(PRIORITY.askWithoutTuple, { ...match, ip }, judge(port, byHeaders, table));
      }
      if (direction === 'egress' && side === '+rpl') {
        yield flow(
          PRIORITY.askAsForged,
          { ...match, connectionLabel: labelled('egress') },
          judge(port, { direction, view: 'packet' }, table),
        );
      }
      if (!port.isAdopted) continue;
      const turned = judge(port, { direction: oppositeOf(begun), view: 'turned' }, table);
      yield flow(PRIORITY.askAsReply, { ...match, connectionLabel: labelled('turned') }, turned);
    }
    const admit = [setStage(tracked), ...ADMIT];
    yield flow(
      PRIORITY.operatorVerdict,
      { reg7: inStage(tracked, { alone: false, allowed: true, replyDenied: false }) },
      admit,
    );
    for (const denial of [{ denied: true }, { replyDenied: true }]) {
      yield flow(PRIORITY.operatorVerdict, { reg7: inStage(tracked, denial) }, refuse);
    }
    // A reply has been judged as its connection, and not as itself.
    yield flow(
      PRIORITY.passAlone,
      { reg7: inStage(tracked, mayPassAlone), connection: ['-rpl'] },
      onward,
    );
    yield flow(PRIORITY.operatorVerdict, { reg7: inStage(tracked, { alone: true }) }, refuse);
    // The flows that commit and deliver know nothing of the verdict's bits.
    const admitted = flow(PRIORITY.commit, { reg7: inStage(tracked + ADMITTED, {}) }, admit);
    yield { ...admitted, table: TABLE.ingress };
  }
  if (!port.isStateless) return;

  const asItself = judge(port, { direction, view: 'packet' }, table);
  const asReply = [
    ...ask(port.ruleSetId, { direction: opposite, view: 'reply' }),
    copyBit(BIT.allowed, BIT.replyAllowed),
    ...asItself,
  ];
  for (const family of [4, 6] as const) {
    yield flow(PRIORITY.askOperator, { reg7: untracked, ip: { family } }, asItself);
    const replies = [
      { protocol: TCP, hasAck: true } as const,
      ...statelessReplies(ALL_SERVICES, family).icmp.map(([, icmpType]) => ({
        protocol: icmpOf(family),
        icmpType,
      })),
    ];
    for (const reply of replies) {
      yield flow(
        PRIORITY.askAsReply,
        { reg7: untracked, ip: { family, fragment: 'no', ...reply } },
        asReply,
      );
    }
    // Conntrack would see only one side of these, and would take their packets for invalid.
    const oneSided = [{ protocol: TCP }, { protocol: icmpOf(family), fragment: 'no' } as const];
    for (const packets of port.isUntracked ? [{}] : oneSided) {
      const match = { reg7: inStage(untracked, { allowed: true }), ip: { family, ...packets } };
      yield flow(PRIORITY.passAlone, match, onward);
    }
  }
  yield flow(PRIORITY.passAlone, { reg7: inStage(untracked, { replyAllowed: true }) }, onward);
  yield flow(PRIORITY.passAlone, { reg7: inStage(untracked, mayPassAlone) }, onward);
  yield flow(PRIORITY.operatorVerdict, { reg7: inStage(untracked, { alone: true }) }, refuse);
}
