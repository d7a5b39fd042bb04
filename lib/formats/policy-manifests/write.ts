import { Scalar } from 'yaml';

import { groupBy } from '@/lib/policy/group-by';
import { fingerprintOf } from '@/lib/policy/normalize-rule';
import { formatRange, type PortRange } from '@/lib/policy/port-set';
import { protocolName, protocolNumber } from '@/lib/policy/protocol';
import type { Ethertype, RuleFields } from '@/lib/policy/rule';

import { writeDocuments } from '../documents';
import { familiesOf, hasPorts, isIcmp } from '../rule-words';
import type { WrittenRule } from './schema';

export interface LabelledRule extends RuleFields {
  description: string;
  tags: string[];
  expires_at: Date | null;
}

/** What a reader would refuse or alter, or a terminal obey, unless it is written as an escape. */
const NEEDS_ESCAPE = /[\x7f-\x9f\p{Bidi_Control}\u2028\u2029\ufeff\ufffd-\uffff]/gu;

// A fixed locale, so that every server writes the same order.
export const { compare: compareTexts } = new Intl.Collator('en', { numeric: true });

export function writePolicyManifests(manifests: readonly { kind: string }[]): string {
  return writeDocuments(manifests.map(quoteWhereNeeded)).replace(
    NEEDS_ESCAPE,
    (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function writePort(range: PortRange): string | number {
  return range.min === range.max ? range.min : formatRange(range);
}

/**
 * Orders rules by what they say, never by an id or an age, and gives the two families of one rule
 * together. Their ids must already be references.
 */
export function pairRules<Rule extends LabelledRule>(
  rules: readonly Rule[],
): { rule: Rule; family: Ethertype | undefined }[] {
  const plain = rules.map((rule) => {
    const number = protocolNumber(rule.protocol ?? '');
    const protocol = number === undefined ? null : protocolName(number);
    const isAnywhere = rule.remote_ip_prefix?.endsWith('/0');
    return { ...rule, protocol, remote_ip_prefix: isAnywhere ? null : rule.remote_ip_prefix };
  });
  const twins = groupBy(plain, (rule) =>
    JSON.stringify([
      rule.direction === 'egress' ? 1 : 0,
      fingerprintOf({ ...rule, ethertype: 'IPv4' }),
      rule.port_group_id,
      rule.remote_group_id,
      rule.description,
      rule.tags.toSorted(),
      rule.expires_at,
    ]),
  );
  return [...twins]
    .sort(([a], [b]) => compareTexts(a, b) || Number(a > b) - Number(a < b))
    .map(([, [rule, twin]]) => {
      const isImplied = twin || rule.remote_ip_prefix || familiesOf(rule.protocol).length === 1;
      return { rule, family: isImplied ? undefined : rule.ethertype };
    });
}

export function writeRule({ rule, family }: ReturnType<typeof pairRules>[number]): WrittenRule {
  const { protocol, port_range_min: min, port_range_max: max } = rule;
  const ports = min === null || max === null ? 'all' : writePort({ min, max });
  const hasGroup = rule.remote_group_id !== null || rule.remote_address_group_id !== null;
  return {
    protocol: /^\d/.test(protocol ?? '') ? Number(protocol) : (protocol ?? 'any'),
    ports: hasPorts(protocol) && rule.port_group_id === null ? ports : undefined,
    portGroup: rule.port_group_id ?? undefined,
    ...(isIcmp(protocol) && { icmpType: min ?? undefined, icmpCode: max ?? undefined }),
    cidr: hasGroup ? undefined : (rule.remote_ip_prefix ?? 'any'),
    securityGroup: rule.remote_group_id ?? undefined,
    addressGroup: rule.remote_address_group_id ?? undefined,
    family,
    ...writeLabels(rule),
    expiresAt: writeTime(rule.expires_at),
  };
}

export function writeTime(time: Date | null): string | undefined {
  return time?.toISOString().replace('.000Z', 'Z');
}

export function writeLabels({
  description,
  tags,
}: Pick<LabelledRule, 'description' | 'tags'>): Pick<WrittenRule, 'description' | 'tags'> {
  return {
    description: description || undefined,
    tags: tags.length > 0 ? tags.toSorted() : undefined,
  };
}

/** Only double quotes give an escape its meaning. */
function quoteWhereNeeded(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(quoteWhereNeeded);
  if (typeof value === 'string' && (value.search(NEEDS_ESCAPE) >= 0 || /\p{Cc}/u.test(value))) {
    return Object.assign(new Scalar(value), { type: Scalar.QUOTE_DOUBLE });
  }
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, at]) => [key, quoteWhereNeeded(at)]));
}
