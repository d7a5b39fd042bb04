import { ICMP_TYPES } from '../icmp-types';
import { formatRange } from '../port-set';
import { icmpOf, portProtocol, protocolName, protocolNumber } from '../protocol';
import { type Direction, familyOf, type Remote, type RuleFields } from '../rule';

export type ChosenRemote = Exclude<Remote, { kind: 'prefix' }>;

/** All that the rule editor holds. Text stays as typed until it is read into rules. */
export interface RuleForm {
  readonly direction: Direction;
  /** A name, a number or `any`. */
  readonly protocol: string;
  readonly ports: string;
  readonly portGroupId: string | null;
  /** For the port group that several ranges become.  */
  readonly portGroupName: string;
  readonly icmpType: string;
  readonly icmpCode: string;
  readonly addresses: string;
  readonly remote: ChosenRemote | null;
  /** For a chosen remote. Typed addresses have their own. */
  readonly families: 'IPv4' | 'IPv6' | 'both';
  readonly description: string;
  /** Empty for never, a key of `LIFETIMES`, or a time with its zone. */
  readonly expiry: string;
}

export type FormField = 'protocol' | 'ports' | 'icmpType' | 'icmpCode' | 'addresses';

/** A problem or a notice, shown beside its field, with a change that settles it if there is one. */
export interface Remark {
  readonly field: FormField;
  readonly message: string;
  readonly fixes?: readonly { readonly label: string; readonly patch: Partial<RuleForm> }[];
}

export type Reading<T> =
  | { readonly ok: true; readonly value: T; readonly notices: readonly Remark[] }
  | { readonly ok: false; readonly problem: Remark };

export function understood<T>(value: T, notices: readonly Remark[] = []): Reading<T> {
  return { ok: true, value, notices };
}

export function problem(
  field: FormField,
  message: string,
  fixes?: Remark['fixes'],
): Reading<never> {
  return { ok: false, problem: { field, message, fixes } };
}

export const BLANK_FORM: RuleForm = {
  direction: 'ingress',
  protocol: 'tcp',
  ports: '',
  portGroupId: null,
  portGroupName: '',
  icmpType: '',
  icmpCode: '',
  addresses: '',
  remote: null,
  families: 'both',
  description: '',
  expiry: '',
};

/** The form that, saved untouched, gives a rule of the same meaning. */
export function formOf(
  rule: RuleFields & { description: string; expires_at?: Date | null },
): RuleForm {
  return {
    ...BLANK_FORM,
    ...serviceFields(rule),
    direction: rule.direction,
    addresses: rule.remote_ip_prefix ?? '',
    remote: chosenRemote(rule),
    families: rule.ethertype,
    description: rule.description,
    expiry: rule.expires_at?.toISOString() ?? '',
  };
}

function serviceFields(rule: RuleFields): Partial<RuleForm> {
  const { protocol, port_range_min: min, port_range_max: max, port_group_id: portGroupId } = rule;
  if (protocol === null) return { protocol: 'any' };
  const family = familyOf(rule.ethertype);
  const number = protocolNumber(protocol);
  if (number === icmpOf(family)) {
    const icmpType = min === null ? '' : (ICMP_TYPES[family].get(min) ?? String(min));
    return { protocol: 'icmp', icmpType, icmpCode: String(max ?? '') };
  }
  const name = number === undefined ? protocol : protocolName(number);
  if (portGroupId !== null) return { protocol: name, portGroupId };
  if (min !== null && max !== null) return { protocol: name, ports: formatRange({ min, max }) };
  return { protocol: name, ports: portProtocol(number ?? null) ? 'all' : '' };
}

function chosenRemote(rule: RuleFields): ChosenRemote | null {
  if (rule.remote_group_id !== null) return { kind: 'group', id: rule.remote_group_id };
  if (rule.remote_address_group_id !== null) {
    return { kind: 'address-group', id: rule.remote_address_group_id };
  }
  return rule.remote_ip_prefix === null ? { kind: 'anywhere' } : null;
}
