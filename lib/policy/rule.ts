import { formatRanges, type PortRange, type PortSet, portSet } from './port-set';
import { type Family, formatPrefix, networkOf, type Prefix, storedPrefix } from './prefix';
import { icmpOf, protocolName, protocolNumber } from './protocol';
import { remembered } from './remembered';

export type Direction = 'ingress' | 'egress';
export type Ethertype = 'IPv4' | 'IPv6';

/** The far end: the sender for an ingress rule, the receiver for an egress rule. */
export type Remote =
  | { readonly kind: 'anywhere' }
  | { readonly kind: 'prefix'; readonly prefix: Prefix }
  | { readonly kind: 'group'; readonly id: string }
  | { readonly kind: 'address-group'; readonly id: string };

/** Which part of the protocol's traffic is admitted. An empty port set admits none. */
export type Selector =
  | { readonly kind: 'all' }
  | { readonly kind: 'ports'; readonly ports: PortSet; readonly portGroupId: string | null }
  | { readonly kind: 'icmp'; readonly type: number; readonly code: number | null };

/** The packets that a rule matches, as typed values. */
export interface RuleMeaning {
  readonly direction: Direction;
  readonly family: Family;
  /** An IP protocol number, or null for every protocol. */
  readonly protocol: number | null;
  readonly selector: Selector;
  readonly remote: Remote;
}

/** The one form in which rules are computed with. A security group's rules only allow. */
export interface Rule extends RuleMeaning {
  readonly id: string;
  readonly groupId: string;
  /** Null or absent for a rule that stays. */
  readonly expiresAt?: Date | null;
  readonly description?: string;
}

/** `allow` and `deny` are final. `pass` skips the remaining operator rules. */
export type Action = 'allow' | 'deny' | 'pass';

/** One of the ordered rules above the security groups. */
export interface OperatorRule extends Rule {
  readonly action: Action;
}

/** The attributes that decide what a rule admits, under Neutron's names. */
export interface RuleFields {
  direction: Direction;
  ethertype: Ethertype;
  protocol: string | null;
  port_range_min: number | null;
  port_range_max: number | null;
  port_group_id: string | null;
  remote_ip_prefix: string | null;
  remote_group_id: string | null;
  remote_address_group_id: string | null;
}

export interface StoredRule extends RuleFields {
  id: string;
  security_group_id: string;
  expires_at?: Date | string | null;
  description?: string;
}

export function familyOf(ethertype: Ethertype): Family {
  return ethertype === 'IPv4' ? 4 : 6;
}

/**
 * Gives a validated rule its meaning. `portGroupRanges` are the entries of its port group, if it
 * names one. Anything unreadable throws, since every fallback would be wider than the rule.
 */
export function toRule(stored: StoredRule, portGroupRanges: readonly PortRange[] = []): Rule {
  const family = familyOf(stored.ethertype);
  const protocol = stored.protocol === null ? null : protocolNumber(stored.protocol);
  if (protocol === undefined) throw new RangeError(`unknown protocol in rule ${stored.id}`);
  return {
    id: stored.id,
    groupId: stored.security_group_id,
    direction: stored.direction,
    family,
    protocol,
    selector: selectorOf(stored, protocol === icmpOf(family), portGroupRanges),
    remote: remoteOf(stored),
    expiresAt: stored.expires_at ? new Date(stored.expires_at) : null,
    description: stored.description,
  };
}

/** The way back from `toRule`. */
export function toFields({
  direction,
  family,
  protocol,
  selector,
  remote,
}: RuleMeaning): RuleFields {
  const [min, max] = rangeOf(selector);
  return {
    direction,
    ethertype: `IPv${family}`,
    protocol: protocol === null ? null : protocolName(protocol),
    port_range_min: min,
    port_range_max: max,
    port_group_id: selector.kind === 'ports' ? selector.portGroupId : null,
    remote_ip_prefix: remote.kind === 'prefix' ? formatPrefix(remote.prefix) : null,
    remote_group_id: remote.kind === 'group' ? remote.id : null,
    remote_address_group_id: remote.kind === 'address-group' ? remote.id : null,
  };
}

/** Equal for equal remotes. "Anywhere" and a group have one key for both families. */
export const remoteKey = remembered((remote: Remote): string => {
  if (remote.kind === 'anywhere') return remote.kind;
  return remote.kind === 'prefix' ? formatPrefix(remote.prefix) : remote.id;
});

/**
 * Gives a function whose result is equal for rules that match the same packets for equally long,
 * whichever group holds them. A key stays short however many ranges the rule has.
 */
export function meaningKeys(): (rule: Rule) => string {
  const numbers = new Map<string, number>();
  const numberOf = remembered((ports: PortSet): number => {
    const text = formatRanges(ports);
    if (!numbers.has(text)) numbers.set(text, numbers.size);
    return numbers.get(text) as number;
  });
  return remembered(({ direction, family, protocol, selector, remote, expiresAt }: Rule) => {
    const parts: Record<Exclude<keyof Rule, 'id' | 'groupId' | 'description'>, unknown> = {
      direction,
      family,
      protocol,
      selector: selector.kind === 'ports' ? numberOf(selector.ports) : JSON.stringify(selector),
      remote: remoteKey(remote),
      expiresAt: expiresAt?.getTime(),
    };
    return Object.values(parts).join(' ');
  });
}

export function matchesNothing({ selector }: Rule): boolean {
  return selector.kind === 'ports' && selector.ports.length === 0;
}

/** Merged once, however many rules name the group. */
const portsOfGroup = remembered(portSet);

function selectorOf(fields: RuleFields, isIcmp: boolean, ranges: readonly PortRange[]): Selector {
  const { port_range_min: min, port_range_max: max, port_group_id: portGroupId } = fields;
  if (portGroupId !== null) return { kind: 'ports', ports: portsOfGroup(ranges), portGroupId };
  if (min === null && max === null) return { kind: 'all' };
  if (isIcmp && min !== null) return { kind: 'icmp', type: min, code: max };
  if (min === null || max === null) throw new RangeError('a port range lacks one of its ends');
  return { kind: 'ports', ports: portSet([{ min, max }]), portGroupId };
}

function rangeOf(selector: Selector): [number | null, number | null] {
  if (selector.kind === 'icmp') return [selector.type, selector.code];
  if (selector.kind === 'all' || selector.portGroupId !== null) return [null, null];
  const [range, ...more] = selector.ports;
  // Leaving the range out would admit every port.
  if (!range || more.length > 0) throw new RangeError('a rule holds exactly one range');
  return [range.min, range.max];
}

function remoteOf(fields: RuleFields): Remote {
  if (fields.remote_group_id !== null) return { kind: 'group', id: fields.remote_group_id };
  if (fields.remote_address_group_id !== null) {
    return { kind: 'address-group', id: fields.remote_address_group_id };
  }
  if (fields.remote_ip_prefix === null) return { kind: 'anywhere' };
  const prefix = networkOf(storedPrefix(fields.remote_ip_prefix));
  return prefix.length === 0 ? { kind: 'anywhere' } : { kind: 'prefix', prefix };
}
