import type { Rule, RuleFields } from '../rule';
import { compareRules, type Comparison, nearestMisses } from './compare';
import { type Endpoint, localEnd, mayUseFamily } from './endpoint';
import { exceptionOf } from './exemptions';
import { isAdvertisement, type Packet } from './packet';
import { judgeReplies, type Replies } from './replies';
import { ruleFor } from './suggest';

export type Verdict = 'allow' | 'drop';

export const VERDICTS = {
  admin_down: 'drop',
  no_address: 'drop',
  false_advertisement: 'drop',
  forbidden_discovery: 'drop',
  router_guard: 'drop',
  port_security_off: 'allow',
  neighbour_discovery: 'allow',
  multicast_listener: 'allow',
  dhcp_request: 'allow',
  rule: 'allow',
  no_rule: 'drop',
} as const satisfies Record<string, Verdict>;

export type Reason = keyof typeof VERDICTS;

export interface Judgement {
  readonly verdict: Verdict;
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

  const comparisons = compareRules(endpoint, packet);
  const rules = comparisons.flatMap(({ rule, differences }) => (differences.length ? [] : [rule]));
  if (rules.length === 0) {
    const misses = nearestMisses(comparisons, packet);
    return { ...because('no_rule'), misses, suggestion: ruleFor(packet) };
  }
  const replies = endpoint.stateful ? undefined : judgeReplies(endpoint, packet);
  return { ...because('rule'), rules, replies };
}

function reasonAboveRules(endpoint: Endpoint, packet: Packet): Reason | undefined {
  if (!endpoint.enabled) return 'admin_down';
  if (!endpoint.portSecurity) return 'port_security_off';
  if (!mayUseFamily(endpoint, packet.remote.family)) return 'no_address';
  if (advertisesFalsely(endpoint, packet)) return 'false_advertisement';
  return exceptionOf(endpoint, packet);
}

/** Port security checks the address in a neighbour advertisement. With a code, it can read none. */
function advertisesFalsely(endpoint: Endpoint, { direction, remote, service }: Packet): boolean {
  if (direction !== 'egress' || !isAdvertisement(remote.family, service)) return false;
  return service.code !== 0 || !localEnd(endpoint, 6);
}

function because(reason: Reason): Judgement {
  return { verdict: VERDICTS[reason], reason, rules: [], misses: [] };
}
