import { quoted } from './parsed';
import { FIRST_PORT, isPort, LAST_PORT } from './port-set';
import { formatPrefix, parsePrefix } from './prefix';
import { ICMP, icmpOf, ICMPV6, isIpv6Only, portProtocol, protocolNumber } from './protocol';
import { type Ethertype, familyOf, type RuleFields } from './rule';

/** A rule as a client sends it: Neutron takes numbers as strings and names in any case. */
export interface RuleDraft {
  direction: RuleFields['direction'];
  ethertype?: string | null;
  protocol?: string | number | null;
  port_range_min?: string | number | null;
  port_range_max?: string | number | null;
  port_group_id?: string | null;
  remote_ip_prefix?: string | null;
  remote_group_id?: string | null;
  remote_address_group_id?: string | null;
}

export interface RuleProblem {
  /** Neutron's name for the error. */
  code:
    | 'InvalidCIDR'
    | 'SecurityGroupEthertypeConflictWithProtocol'
    | 'SecurityGroupInvalidIcmpValue'
    | 'SecurityGroupInvalidPortRange'
    | 'SecurityGroupInvalidPortValue'
    | 'SecurityGroupInvalidProtocolForPort'
    | 'SecurityGroupMissingIcmpType'
    | 'SecurityGroupMultipleRemoteEntites'
    | 'SecurityGroupProtocolRequiredWithPorts'
    | 'SecurityGroupRuleInvalidEtherType'
    | 'SecurityGroupRuleInvalidProtocol'
    | 'SecurityGroupRuleParameterConflict';
  field: keyof RuleDraft;
  message: string;
}

export type Normalized = { ok: true; fields: RuleFields } | { ok: false; problem: RuleProblem };

type PortFields = Pick<RuleFields, 'port_range_min' | 'port_range_max' | 'port_group_id'>;
type RemoteFields = Pick<
  RuleFields,
  'remote_ip_prefix' | 'remote_group_id' | 'remote_address_group_id'
>;

class Refusal extends Error {
  constructor(readonly problem: RuleProblem) {
    super(problem.message);
  }
}

function refuse(code: RuleProblem['code'], field: RuleProblem['field'], message: string): never {
  throw new Refusal({ code, field, message });
}

/**
 * Validates a rule and gives its stored form. What a switch cannot match is refused, never
 * dropped. Clients look for Neutron's wording, so several messages begin with it.
 */
export function normalizeRule(draft: RuleDraft): Normalized {
  try {
    const ethertype = readEthertype(draft.ethertype);
    const protocol = readProtocol(draft.protocol ?? null, ethertype);
    const ports = readPorts(draft, protocol, ethertype);
    const remote = readRemote(draft, ethertype);
    const fields = { direction: draft.direction, ethertype, protocol, ...ports, ...remote };
    return { ok: true, fields };
  } catch (error) {
    if (error instanceof Refusal) return { ok: false, problem: error.problem };
    throw error;
  }
}

/** Equal for two rules that Neutron calls duplicates: `6` is `tcp`, and `/0` is no prefix. It is stored, so the order is fixed. */
export function fingerprintOf(fields: RuleFields): string {
  const parts: Record<keyof RuleFields, unknown> = {
    direction: fields.direction,
    ethertype: fields.ethertype,
    protocol: fields.protocol === null ? null : protocolNumber(fields.protocol),
    port_range_min: fields.port_range_min,
    port_range_max: fields.port_range_max,
    port_group_id: fields.port_group_id,
    remote_ip_prefix: fields.remote_ip_prefix?.endsWith('/0') ? null : fields.remote_ip_prefix,
    remote_group_id: fields.remote_group_id,
    remote_address_group_id: fields.remote_address_group_id,
  };
  return Object.values(parts).join('|');
}

function readEthertype(given: string | null = 'IPv4'): Ethertype {
  if (given?.toLowerCase() === 'ipv4') return 'IPv4';
  if (given?.toLowerCase() === 'ipv6') return 'IPv6';
  const message = `The ethertype is IPv4 or IPv6, not ${quoted(String(given))}.`;
  return refuse('SecurityGroupRuleInvalidEtherType', 'ethertype', message);
}

function readProtocol(given: string | number | null, ethertype: Ethertype): string | null {
  if (given === null) return null;
  const text = String(given).toLowerCase();
  const number = protocolNumber(text);
  if (number === undefined) {
    const message = `Unknown protocol ${quoted(text)}. Use a name such as tcp, a number from 0 to 255, or null for every protocol.`;
    refuse('SecurityGroupRuleInvalidProtocol', 'protocol', message);
  }
  if (ethertype === 'IPv4' && isIpv6Only(number)) {
    const message = `Invalid ethertype IPv4 for protocol ${text}, which needs IPv6.`;
    refuse('SecurityGroupEthertypeConflictWithProtocol', 'protocol', message);
  }
  const isNumeric = /^\d/.test(text);
  if (ethertype === 'IPv6' && (number === ICMP || number === ICMPV6)) {
    return isNumeric ? String(ICMPV6) : 'ipv6-icmp';
  }
  return isNumeric ? String(number) : text;
}

function readPorts(draft: RuleDraft, protocol: string | null, ethertype: Ethertype): PortFields {
  const min = readNumber(draft, 'port_range_min');
  const max = readNumber(draft, 'port_range_max');
  const portGroupId = draft.port_group_id ?? null;
  const hasRange = min !== null || max !== null;
  const number = protocol === null ? null : (protocolNumber(protocol) ?? null);

  if (portGroupId !== null && hasRange) {
    const message = 'port_group_id cannot be used together with port_range_min or port_range_max.';
    refuse('SecurityGroupRuleParameterConflict', 'port_group_id', message);
  }
  const fields = { port_range_min: min, port_range_max: max, port_group_id: portGroupId };
  if (portGroupId === null && !hasRange) return fields;

  if (hasRange && number === icmpOf(familyOf(ethertype))) {
    checkIcmp(min, max);
  } else if (min === FIRST_PORT && max === LAST_PORT) {
    // Neutron's spelling of "no port restriction", which it accepts with any protocol or none.
    return { ...fields, port_range_min: null, port_range_max: null };
  } else {
    checkProtocolHasPorts(protocol, number);
    if (hasRange) checkRange(min, max);
  }
  return fields;
}

function readNumber(draft: RuleDraft, field: 'port_range_min' | 'port_range_max'): number | null {
  const given = draft[field] ?? null;
  if (given === null) return null;
  if (/^\d{1,5}$/.test(String(given)) && Number(given) <= LAST_PORT) return Number(given);
  return refusePort(field, given);
}

function refusePort(field: RuleProblem['field'], given: string | number): never {
  const shown = /^-?\d{1,20}$/.test(String(given)) ? given : quoted(String(given));
  const message = `Invalid value for port ${shown}. Ports are whole numbers from 1 to 65535.`;
  return refuse('SecurityGroupInvalidPortValue', field, message);
}

function checkProtocolHasPorts(protocol: string | null, number: number | null): void {
  if (protocol === null) {
    const message = 'Ports need a protocol. Choose tcp, udp or sctp.';
    refuse('SecurityGroupProtocolRequiredWithPorts', 'protocol', message);
  }
  if (!portProtocol(number)) {
    const message = `Ports cannot be matched for protocol ${protocol}. Choose tcp, udp or sctp.`;
    refuse('SecurityGroupInvalidProtocolForPort', 'protocol', message);
  }
}

function checkRange(min: number | null, max: number | null): void {
  if (min !== null && !isPort(min)) refusePort('port_range_min', min);
  if (max !== null && !isPort(max)) refusePort('port_range_max', max);
  if (min === null || max === null || min > max) {
    const message = 'Give both ends of the range; port_range_min must be <= port_range_max.';
    refuse('SecurityGroupInvalidPortRange', 'port_range_min', message);
  }
}

function checkIcmp(type: number | null, code: number | null): void {
  if (type !== null && type > 255) {
    const message = `Invalid value for ICMP type: ${type}. It runs from 0 to 255.`;
    refuse('SecurityGroupInvalidIcmpValue', 'port_range_min', message);
  }
  if (code !== null && code > 255) {
    const message = `Invalid value for ICMP code: ${code}. It runs from 0 to 255.`;
    refuse('SecurityGroupInvalidIcmpValue', 'port_range_max', message);
  }
  if (type === null) {
    const message = `ICMP code ${code} is given, but ICMP type (port-range-min) is missing.`;
    refuse('SecurityGroupMissingIcmpType', 'port_range_min', message);
  }
}

function readRemote(draft: RuleDraft, ethertype: Ethertype): RemoteFields {
  const fields = {
    remote_ip_prefix: draft.remote_ip_prefix ?? null,
    remote_group_id: draft.remote_group_id ?? null,
    remote_address_group_id: draft.remote_address_group_id ?? null,
  };
  if (Object.values(fields).filter((value) => value !== null).length > 1) {
    const message = `Give only one of ${Object.keys(fields).join(', ')}.`;
    refuse('SecurityGroupMultipleRemoteEntites', 'remote_ip_prefix', message);
  }
  if (fields.remote_ip_prefix === null) return fields;

  const prefix = parsePrefix(fields.remote_ip_prefix);
  if (!prefix) {
    const message = `${quoted(fields.remote_ip_prefix)} is not an address or a prefix such as 192.0.2.0/24.`;
    refuse('InvalidCIDR', 'remote_ip_prefix', message);
  }
  if (prefix.family !== familyOf(ethertype)) {
    const message = `Conflicting value ethertype ${ethertype} for CIDR ${formatPrefix(prefix)}.`;
    refuse('SecurityGroupRuleParameterConflict', 'remote_ip_prefix', message);
  }
  return { ...fields, remote_ip_prefix: formatPrefix(prefix) };
}
