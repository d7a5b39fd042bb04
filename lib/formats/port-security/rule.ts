import { z } from 'zod';

import { accepted, type Parsed, quoted, refused } from '@/lib/policy/parsed';
import { formatRange, isPort, type PortRange, type PortSet, portSet } from '@/lib/policy/port-set';
import { type Family, storedPrefix } from '@/lib/policy/prefix';
import { ICMP, icmpOf, portProtocol, protocolName, protocolNumber } from '@/lib/policy/protocol';

import { flag, listOf, parsedBy, prefix, readPrefix, SPEC_LIMITS } from './fields';

export interface AclRule {
  /** A label that packet counts and traces give back. Several rules may share one. */
  id?: string;
  /** `any`, `icmp` (ICMPv6 for IPv6), another protocol's name, or a number as text. */
  proto: string;
  /** Ports, and ranges as `500-600`. Absent means all; it is never empty. */
  ports?: (number | string)[];
  icmpType?: number;
  icmpCode?: number;
  /** Judges each packet alone, so that replies need a rule of their own. */
  stateless?: boolean;
}

/** One prefix or several, never none. Absent means anywhere, in both families. */
type Remotes = string | string[];

export interface IngressRule extends AclRule {
  from?: Remotes;
}

export interface EgressRule extends AclRule {
  to?: Remotes;
}

export function remotesOf(rule: IngressRule & EgressRule): string[] {
  return [rule.from ?? rule.to ?? ['0.0.0.0/0', '::/0']].flat();
}

/** The IP protocol that a rule means in one family, or null for all of them. */
export function protocolOf({ proto }: AclRule, family: Family): number | null {
  if (proto === 'any') return null;
  const protocol = proto === 'icmp' ? icmpOf(family) : protocolNumber(proto);
  if (protocol === undefined) throw new RangeError(`${quoted(proto)} is not a protocol`);
  return protocol;
}

/** The rule's ports, merged, or null if it does not look at ports. */
export function portsOf({ ports }: AclRule): PortSet | null {
  if (!ports) return null;
  return portSet(
    ports.map(readPortEntry).map((range) => {
      if (!range.ok) throw new RangeError(range.message);
      return range.value;
    }),
  );
}

/** No leading zeros, which some readers take for octal. */
const PORT_ENTRY = /^\s*([1-9]\d*)\s*(?:[-:–—]\s*([1-9]\d*)\s*)?$/;

function readPortEntry(entry: number | string): Parsed<PortRange> {
  const [, first, last = first] = PORT_ENTRY.exec(String(entry)) ?? [];
  const [min, max] = [Number(first), Number(last)];
  if (isPort(min) && isPort(max) && min <= max) return accepted({ min, max });
  return refused(`${quoted(String(entry))} is not a port from 1 to 65535, or a range like 500-600`);
}

const numberOrText = z.union([z.number(), z.string()]);

const proto = parsedBy(numberOrText, (given) => {
  const text = String(given).trim().toLowerCase();
  if (text === 'any' || text === 'icmp') return accepted(text);
  const protocol = protocolNumber(text);
  // Elsewhere "ip" means every protocol, and in Neutron it means number 0.
  if (protocol === undefined || text === 'ip') {
    return refused(`${quoted(text)} is not tcp, udp, icmp, any, or a protocol's name or number`);
  }
  return accepted(protocol === ICMP ? String(ICMP) : protocolName(protocol));
});

const portEntry = parsedBy(numberOrText, (entry): Parsed<number | string> => {
  const range = readPortEntry(entry);
  if (!range.ok) return range;
  return accepted(range.value.min === range.value.max ? range.value.min : formatRange(range.value));
});

const remoteList = listOf(prefix(), SPEC_LIMITS.remotesInRule).refine(
  (list) => list.length > 0,
  'is empty; remove the rule to admit nobody, or this field to admit everyone',
);

// Not a union, whose refusal would hide which entry is wrong.
const remotes = z.unknown().transform((given, context): Remotes => {
  if (Array.isArray(given)) {
    const list = remoteList.safeParse(given);
    for (const { path, message } of list.error?.issues ?? []) {
      context.addIssue({ code: 'custom', path, message });
    }
    return list.data ?? z.NEVER;
  }
  const one = typeof given === 'string' ? readPrefix(given) : refused('must be a prefix or a list');
  if (one.ok) return one.value;
  context.addIssue({ code: 'custom', message: one.message });
  return z.NEVER;
});

const octet = z.int().min(0, 'must be from 0 to 255').max(255, 'must be from 0 to 255');

const commonFields = {
  id: z
    .string()
    .regex(/^[\w.:/-]{1,128}$/, 'must be 1 to 128 letters, digits or any of _ . : / -')
    .optional(),
  proto: proto.default('any'),
  ports: listOf(portEntry, SPEC_LIMITS.portsInRule)
    .refine((list) => list.length > 0, 'is empty; remove the rule for no port, this field for all')
    .optional(),
  icmpType: octet.optional(),
  icmpCode: octet.optional(),
  stateless: flag.optional(),
};

const ONCE_VALID = { when: ({ issues }: z.core.ParsePayload): boolean => issues.length === 0 };

export const ingressRule: z.ZodType<IngressRule> = z
  .strictObject({ ...commonFields, from: remotes.optional() })
  .superRefine(checkSelector, ONCE_VALID);

export const egressRule: z.ZodType<EgressRule> = z
  .strictObject({ ...commonFields, to: remotes.optional() })
  .superRefine(checkSelector, ONCE_VALID);

function checkSelector(rule: IngressRule & EgressRule, context: z.RefinementCtx): void {
  const refuse = (field: keyof AclRule, message: string): void =>
    context.addIssue({ code: 'custom', path: [field], message });

  if (rule.ports && !portProtocol(protocolOf(rule, 4))) {
    refuse('ports', `need proto tcp, udp or sctp, and this rule's is ${rule.proto}`);
  }
  if (rule.icmpType === undefined) {
    if (rule.icmpCode !== undefined) refuse('icmpCode', 'needs an icmpType');
    return;
  }
  const families = [...new Set(remotesOf(rule).map((text) => storedPrefix(text).family))];
  if (!families.some((family) => protocolOf(rule, family) === icmpOf(family))) {
    refuse('icmpType', `needs proto icmp, and this rule's is ${rule.proto}`);
  } else if (families.length > 1) {
    refuse('icmpType', 'differs between IPv4 and IPv6; give the rule 0.0.0.0/0 or ::/0 as remote');
  }
}
