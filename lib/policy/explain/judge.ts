import { type Decision, decide, passOf } from '../evaluator';
import { widened } from '../filter';
import { isShutBy } from '../operator/policy';
import type { Rule, RuleFields } from '../rule';
import { compareRules, type Comparison, nearestMisses } from './compare';
import { casesOf, type Endpoint, localEnd, mayUseFamily } from './endpoint';
import { exceptionOf } from './exemptions';
import { isAdvertisement, type Packet } from './packet';
import { judgeReplies, operatorAllowAnswered, type Replies } from './replies';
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
  quarantine: 'drop',
  forensic_source: 'allow',
  operator_reply: 'allow',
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
  /** When rules decide: the operator's one, or every rule of a security group that admits the packet. */
  readonly rules: readonly Rule[];
  /** The operator's rule that left the packet to the security groups. */
  readonly passedBy?: Rule;
  /** The rules of security groups that would admit the packet, if no operator's rule denied it. */
  readonly overridden?: readonly Rule[];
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

  const cases = casesOf(endpoint);
  const answered = cases.map((each) => operatorAllowAnswered(each, packet));
  const decisions = cases.map((each, index): Decision => {
    const rule = answered[index];
    if (rule) return { verdict: 'allow', by: 'operator_rule', rules: [rule] };
    return decide(each, packet.direction, packet.remote, packet.service);
  });
  const passes = ({ verdict, by }: Decision): boolean =>
    verdict === 'allow' || (by === 'default' && !!endpoint.isMonitored);
  const [known] = decisions as [Decision];
  const otherwise = decisions.filter((decision) => passes(decision) !== passes(known));
  if (otherwise.length > 0) {
    const passed = cases.flatMap((each) => passFor(each, packet) ?? []);
    const rules = [...passed, ...otherwise.flatMap((decision) => decision.rules)];
    return { ...because('concealed_remote'), rules: [...new Set(rules)] };
  }
  if (answered[0]) return { ...because('operator_reply'), rules: known.rules };
  if (known.by === 'operator_rule') return byOperator(endpoint, packet, known);

  const passedBy = passFor(endpoint, packet);
  if (known.by === 'port_security_off') return { ...because(known.by), passedBy };
  if (known.by === 'group_rule') {
    const replies = judgeReplies(endpoint, packet);
    return { ...because('rule'), rules: known.rules, passedBy, replies };
  }
  if (decisions.some(({ verdict }) => verdict === 'allow'))
    return { ...because('monitor_mode'), passedBy };
  const widest = { ...endpoint, addresses: widened(endpoint.addresses, endpoint.concealed ?? []) };
  const misses = compareRules(widest, packet).filter(({ differences }) => differences.length > 0);
  const mayBeDenied = decisions.some(({ by }) => by === 'operator_rule');
  return {
    ...because(endpoint.isMonitored ? 'monitor_mode' : 'no_rule'),
    passedBy,
    misses: nearestMisses(misses, packet),
    suggestion: mayBeDenied ? undefined : ruleFor(packet),
  };
}

function passFor(endpoint: Endpoint, { direction, remote, service }: Packet): Rule | undefined {
  return passOf(endpoint, direction, remote, service);
}

function byOperator(endpoint: Endpoint, packet: Packet, { verdict, rules }: Decision): Judgement {
  if (endpoint.quarantine) return because(verdict === 'allow' ? 'forensic_source' : 'quarantine');
  if (verdict === 'allow')
    return { ...because('operator_allow'), rules, replies: judgeReplies(endpoint, packet) };
  const { direction, remote, service } = packet;
  const below = decide({ ...endpoint, operatorRules: [] }, direction, remote, service);
  return { ...because('operator_deny'), rules, overridden: below.rules };
}

function reasonAboveRules(endpoint: Endpoint, packet: Packet): Reason | undefined {
  if (!endpoint.enabled) return 'admin_down';
  if (isShutBy(endpoint.quarantine)) return 'quarantine';
  const exception = exceptionUnderQuarantine(endpoint, packet);
  // Without port security nothing is dropped as spoofed, and housekeeping still passes above the operator's rules.
  if (!endpoint.portSecurity) {
    if (!exception || VERDICTS[exception] === 'drop') return undefined;
    return endpoint.operatorRules?.length ? exception : 'port_security_off';
  }
  if (!mayUseFamily(endpoint, packet.remote.family)) return 'no_address';
  return advertisesFalsely(endpoint, packet) ? 'false_advertisement' : exception;
}

/** A quarantine stops DHCP. Discovery goes on, or the forensic source could not reach the guest. */
function exceptionUnderQuarantine(endpoint: Endpoint, packet: Packet): Reason | undefined {
  const hasChassisAgent = endpoint.hasChassisAgent && endpoint.portSecurity;
  // On a host's bridge, a quarantined router is one no longer.
  const isExempt = endpoint.isExempt && !(endpoint.quarantine && endpoint.isOnAgent);
  const exception = exceptionOf({ ...endpoint, hasChassisAgent, isExempt }, packet);
  return endpoint.quarantine && exception === 'dhcp_request' ? undefined : exception;
}

/** Port security checks the address in a neighbour advertisement. With a code, it can read none. */
function advertisesFalsely(endpoint: Endpoint, { direction, remote, service }: Packet): boolean {
  if (direction !== 'egress' || !isAdvertisement(remote.family, service)) return false;
  return service.code !== 0 || !localEnd(endpoint, 6);
}

function because(reason: Reason): Judgement {
  return { verdict: VERDICTS[reason], reason, rules: [], misses: [] };
}
