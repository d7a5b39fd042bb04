import type { PortRange, PortSet } from '@/lib/policy/port-set';
import { formatPrefix } from '@/lib/policy/prefix';
import { icmpOf, type PortProtocol, portProtocol } from '@/lib/policy/protocol';
import { remembered } from '@/lib/policy/remembered';
import { matchesNothing, type Rule } from '@/lib/policy/rule';

import type { MergedRule } from '../merge-rules';
import { addressGroupName, groupAddressesName, memberSetName } from './names';

/** Neutron's numbers, so that people who know its ACLs can read ours. */
export const PRIORITY = {
  /** The common default deny, while watch slots hold its priority. */
  belowSlots: 1000,
  /** Drops all IP traffic of every filtered interface. */
  defaultDeny: 1001,
  /** Rules only allow, so they need no order among themselves. */
  allow: 1002,
  lastOperatorRule: 2000,
  /** Each later rule is one lower. */
  firstOperatorRule: 29_994,
  /** Stateless replies to an allow that a block list could not be taken out of, and the drop of the list's. */
  wideReplies: 29_995,
  listedReplies: 29_996,
  /** All other stateless replies to what an operator allows. */
  statelessReplies: 29_997,
  /** Keeps the replies of a closed connection from conntrack, which would pass them above all ACLs. */
  untrackReplies: 29_998,
  dropReplies: 29_999,
  /** A guest's own DHCP exchange. */
  housekeeping: 30_000,
  quarantine: 31_000,
  /** What a quarantine lets by. */
  forensic: 31_001,
  /** Drops what only a DHCP server or a router may send. */
  guard: 32_000,
} as const;

export interface Acl {
  direction: 'to-lport' | 'from-lport';
  priority: number;
  match: string;
  action: 'allow' | 'allow-related' | 'allow-stateless' | 'drop';
  options?: Readonly<Record<string, string>>;
  log?: true;
  severity?: 'debug';
  name?: string;
  meter?: string;
}

type AclSource = Rule & Pick<MergedRule, 'prefixes'>;

/** One ACL, however many ports and prefixes the rule has. A rule with an empty port group has none. */
export function compileRule(rule: AclSource, stateful: boolean): Acl | undefined {
  if (matchesNothing(rule)) return undefined;
  const isIngress = rule.direction === 'ingress';
  const terms = [
    `${isIngress ? 'outport' : 'inport'} == @${memberSetName(rule.groupId)}`,
    `ip${rule.family}`,
    ...remoteTerms(rule),
    ...protocolTerms(rule),
  ];
  return {
    direction: isIngress ? 'to-lport' : 'from-lport',
    priority: PRIORITY.allow,
    match: terms.join(' && '),
    action: stateful ? 'allow-related' : 'allow-stateless',
  };
}

/** Safe to join with `&&`: alternatives are always inside parentheses. */
export function portExpression(
  protocol: PortProtocol,
  ports: readonly PortRange[],
  end: 'src' | 'dst' = 'dst',
): string {
  const field = `${protocol}.${end}`;
  const between = ({ min, max }: PortRange): string => `${field} >= ${min} && ${field} <= ${max}`;
  const singles = ports.filter(({ min, max }) => min === max).map(({ min }) => min);
  const ranges = ports.filter(({ min, max }) => min < max);

  const [only, second] = ports;
  if (!only) throw new RangeError('an empty port set has no expression');
  if (!second) return only.min === only.max ? `${field} == ${only.min}` : between(only);
  const alternatives = [
    ...(singles.length > 0 ? [`${field} == {${singles.join(', ')}}`] : []),
    ...ranges.map((range) => `(${between(range)})`),
  ];
  return `(${alternatives.join(' || ')})`;
}

/** A port group is printed once, however many rules name it. */
const printedPorts = remembered<PortSet, Partial<Record<PortProtocol, string>>>(() => ({}));

function remoteTerms({ remote, prefixes, family, direction }: AclSource): string[] {
  const field = `ip${family}.${direction === 'ingress' ? 'src' : 'dst'}`;
  if (prefixes) return [`${field} == {${prefixes.map(formatPrefix).join(', ')}}`];
  switch (remote.kind) {
    case 'anywhere':
      return [];
    case 'prefix':
      return [`${field} == ${formatPrefix(remote.prefix)}`];
    case 'group':
      return [`${field} == $${groupAddressesName(remote.id, family)}`];
    case 'address-group':
      return [`${field} == $${addressGroupName(remote.id, family)}`];
  }
}

function protocolTerms({ id, protocol, selector, family }: Rule): string[] {
  const withPorts = portProtocol(protocol);
  const icmp = protocol === icmpOf(family) ? `icmp${family}` : undefined;

  if (selector.kind === 'all') {
    return protocol === null ? [] : [withPorts ?? icmp ?? `ip.proto == ${protocol}`];
  }
  if (selector.kind === 'ports' && withPorts) {
    const printed = printedPorts(selector.ports);
    return [withPorts, (printed[withPorts] ??= portExpression(withPorts, selector.ports))];
  }
  if (selector.kind === 'icmp' && icmp) {
    const code = selector.code === null ? [] : [`${icmp}.code == ${selector.code}`];
    return [icmp, `${icmp}.type == ${selector.type}`, ...code];
  }
  // Leaving the selector out would admit the whole protocol.
  throw new RangeError(`rule ${id} selects ${selector.kind} of protocol ${protocol}`);
}
