import type { OrderedRule } from '@/lib/formats/operator-protocol';
import { portSet } from '@/lib/policy/port-set';
import { icmpOf, SCTP, TCP } from '@/lib/policy/protocol';
import { ICMP_REPLIES } from '@/lib/policy/reply-packets';

import { PROTOCOL_WITHOUT_TUPLE } from '../connection';
import type { Match, Tuple } from '../match';
import { portMasks } from '../port-masks';
import type { Question, View } from './lookup';

/** Some of the packets that a rule's protocol and ports stand for. */
export interface ServiceTerms {
  packet?: Tuple & Pick<NonNullable<Match['ip']>, 'fragment'>;
  original?: Tuple;
  side?: '+rpl' | '-rpl';
}

export function isTracked(view: View): boolean {
  return view === 'original' || view === 'turned';
}

export function remoteEnd({ direction, view }: Question): 'source' | 'destination' {
  return (direction === 'ingress') !== isReversed(view) ? 'source' : 'destination';
}

export function serviceTerms(rule: OrderedRule, view: View): ServiceTerms[] {
  const { selector, family } = rule;
  const protocol = rule.protocol ?? undefined;
  const terms = (tuple: Tuple, fragment?: 'no' | 'not_later'): ServiceTerms =>
    isTracked(view)
      ? { original: tuple, packet: { fragment } }
      : { packet: { ...tuple, fragment } };
  if (protocol === PROTOCOL_WITHOUT_TUPLE) return isTracked(view) ? [] : [terms({ protocol })];
  if (view === 'reply' && ![undefined, TCP, icmpOf(family)].includes(protocol)) return [];
  if (selector.kind === 'all') return [terms({ protocol })];

  if (selector.kind === 'icmp') {
    const { type, code } = selector;
    const request = { protocol, icmpType: type, icmpCode: code ?? undefined };
    // Where a fragment shows no type, the switch reads 0, which a rule can name.
    if (view === 'original') return [terms(request, 'not_later')];
    if (view === 'packet') return [terms(request, 'no')];
    const answered = view === 'reply' && !code ? ICMP_REPLIES[family] : [];
    return answered.flatMap(([asked, icmpType]) =>
      asked === type ? terms({ protocol, icmpType }) : [],
    );
  }

  const masks = portMasks(portSet(selector.ports));
  const on = (isSource: boolean): Tuple[] =>
    masks.map((port) => ({ protocol, [isSource ? 'sourcePort' : 'destinationPort']: port }));
  if (protocol === SCTP && isTracked(view)) {
    // Not every datapath's conntrack records SCTP's ports.
    return (['-rpl', '+rpl'] as const).flatMap((side) =>
      on((side === '+rpl') !== isReversed(view)).map((packet) => ({ side, packet })),
    );
  }
  return on(isReversed(view)).map((tuple) => terms(tuple));
}

/** Even conntrack shows no ports on these. They are useless without the first, which is judged. */
export function laterFragments(rule: OrderedRule, view: View): ServiceTerms[] {
  const { protocol } = rule;
  if (protocol === null || !readsHeader(rule) || !isTracked(view)) return [];
  return [{ original: { protocol }, packet: { fragment: 'later' } }];
}

/** The fragments of which nothing tells whether the rule matches them. */
export function unreadableFragments(rule: OrderedRule, view: View): ServiceTerms[] {
  const { protocol } = rule;
  const isReadFromPacket = view === 'packet' || (isTracked(view) && protocol === SCTP);
  if (protocol === null || !readsHeader(rule) || !isReadFromPacket) return [];
  return [{ packet: { protocol, fragment: 'yes' } }];
}

function readsHeader({ selector }: OrderedRule): boolean {
  return selector.kind === 'ports' ? selector.ports.length > 0 : selector.kind === 'icmp';
}

function isReversed(view: View): boolean {
  return view === 'reply' || view === 'turned';
}
