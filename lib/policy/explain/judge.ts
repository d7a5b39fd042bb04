import { decide } from '../evaluator';
import { widened } from '../filter';
import type { Rule, RuleFields } from '../rule';
import { compareRules, type Comparison, nearestMisses } from './compare';
import { type Endpoint, localEnd, mayUseFamily } from './endpoint';
import { exceptionOf } from './exemptions';
import { isAdvertisement, type Packet } from './packet';
import { judgeReplies, type Replies } from './replies';
import { ruleFor } from './suggest';

export type Verdict = 'allow' | 'drop';
/** `unknown`: it depends on whether a concealed group holds the address. */
export type ToldVerdict = Verdict | 'unknown';

export const VERDICTS = {
  admin_down: 'drop',
  no_address: 'drop',
  false_advertisement: 'drop',
  forbidden_discovery: 'drop',
  router_guard: 'drop',
  operator_deny: 'drop',
  operator_allow: 'allow',
  port_security_off: 'allow',
  monitor_mode: 'allow',
  neighbour_discovery: 'allow',
  multicast_listener: 'allow',
  dhcp_request: 'allow',
  rule: 'allow',
  concealed_remote: 'unknown',
  no_rule: 'drop',
} as const satisfies Record<string, ToldVerdict>;

export type Reason = keyof typeof VERDICTS;

export interface Judgement {
  readonly verdict: ToldVerdict;
  readonly reason: Reason;
  /** Every rule that admits the packet, when rules decide. */
  readonly rules: readonly Rule[];
  readonly misses: readonly Comparison[];
  /** Only when a rule is all that is lacking. */
  readonly suggestion?: RuleFields;
  /** Only where replies are not let back by themselves. */
  readonly replies?: Replies;
}

/** Decides as the switch does, in the switch's order. */
export function judge(endpoint: Endpoint, packet: Packet): Judgement {
  const settled = reasonAboveRules(endpoint, packet);
  if (settled) return because(settled);

  const { verdict, by, rules } = decide(endpoint, packet.direction, packet.remote, packet.service);
  const widest = { ...endpoint, addresses: widened(endpoint.addresses, endpoint.concealed ?? []) };
  const possible = endpoint.concealed?.size
    ? decide(widest, packet.direction, packet.remote, packet.service)
    : { verdict, rules };
  if (possible.verdict !== verdict) {
    if (endpoint.isMonitored) return because('monitor_mode');
    return { ...because('concealed_remote'), rules: possible.rules };
  }
  if (by === 'port_security_off') return because(by);
  if (by === 'default') {
    const misses = nearestMisses(compareRules(widest, packet), packet);
    return {
      ...because(endpoint.isMonitored ? 'monitor_mode' : 'no_rule'),
      misses,
      suggestion: ruleFor(packet),
    };
  }
  if (verdict === 'drop') return { ...because('operator_deny'), rules };
  const [sure, hoped] =
    endpoint.stateful || endpoint.isMonitored
      ? []
      : [judgeReplies(endpoint, packet), judgeReplies(widest, packet)];
  const replies: Replies | undefined =
    sure?.verdict === hoped?.verdict ? sure : { ...sure, verdict: 'unknown' };
  return { ...because(by === 'group_rule' ? 'rule' : 'operator_allow'), rules, replies };
}

function reasonAboveRules(endpoint: Endpoint, packet: Packet): Reason | undefined {
  if (!endpoint.enabled) return 'admin_down';
  const exception = exceptionOf(endpoint, packet);
  // Without port security nothing is dropped as spoofed, and housekeeping still passes above the operator's rules.
  if (!endpoint.portSecurity)
    return exception && VERDICTS[exception] === 'allow' ? 'port_security_off' : undefined;
  if (!mayUseFamily(endpoint, packet.remote.family)) return 'no_address';
  return advertisesFalsely(endpoint, packet) ? 'false_advertisement' : exception;
}

/** Port security checks the address in a neighbour advertisement. With a code, it can read none. */
function advertisesFalsely(endpoint: Endpoint, { direction, remote, service }: Packet): boolean {
  if (direction !== 'egress' || !isAdvertisement(remote.family, service)) return false;
  return service.code !== 0 || !localEnd(endpoint, 6);
}

function because(reason: Reason): Judgement {
  return { verdict: VERDICTS[reason], reason, rules: [], misses: [] };
}
