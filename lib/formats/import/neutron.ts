import { quoted } from '@/lib/policy/parsed';
import { protocolNumber } from '@/lib/policy/protocol';

import { type PlanBuilder, skip } from './builder';
import { isAnyWord, readDirection, readExpiry } from './cells';
import { cleanText, Fields } from './fields';

const MATCHED = ['protocol', 'portrangemin', 'portrangemax', 'remoteipprefix', 'remotegroupid'];
const KNOWN = new Set([...MATCHED, 'portgroupid', 'remoteaddressgroupid', 'normalizedcidr']);
const LONGEST_PRINTED_RULE = 2000;
const MAY_NARROW =
  /remote|port|proto|source|src|dest|dst|icmp|action|cidr|prefix|range|address|service|allow|deny|abled$|^ip|^(from|to)$/;
const BOOKKEEPING =
  /^(id|name|description|revisionnumber|(project|tenant|securitygroup|parentgroup|standardattr)id|(created|updated|expires)at)$/;
/** A number, an address, a prefix or an id; or text with an IPv4 address in it. */
const LIKE_A_MATCH = /^[\da-f.:/-]+$|(\.\d{1,3}){3}/i;

/** A group as the API gives it, or as `openstack security group show` does. */
export function readNeutronGroup(plan: PlanBuilder, value: unknown, position: number): void {
  plan.entry(`Group ${position}`, () => {
    const group = Fields.of(value);
    const name = group.text('name');
    const key = plan.group({
      id: group.text('id'),
      name,
      description: group.text('description'),
      tags: group.list('tags').map((tag) => cleanText(tag, 'tags')),
      stateful: group.flag('stateful'),
    });
    if (group.flag('shared') || group.flag('isshared')) {
      plan.warn(`Group ${quoted(name)} was shared with other projects. Shares are not imported.`);
    }
    rulesOf(group).forEach((rule, index) => {
      plan.entry(`${name || key}, rule ${index + 1}`, () => addRule(plan, key, Fields.of(rule)));
    });
  });
}

/** A rule of `GET /v2.0/security-group-rules`. */
export function readNeutronRule(plan: PlanBuilder, value: unknown, position: number): void {
  plan.entry(`Rule ${position}`, () => {
    const rule = Fields.of(value);
    // With `?fields=`, an absent field is not a null one.
    if (!MATCHED.every((key) => rule.has(key))) {
      skip('Some of its protocol, port and remote fields are absent. List rules with every field.');
    }
    addRule(plan, plan.group({ id: rule.text('securitygroupid') }), rule);
  });
}

/** Older clients print each rule as one line of `key='value'`, without the null fields. */
function rulesOf(group: Fields): unknown[] {
  const printed = group.raw('rules');
  if (typeof printed !== 'string') {
    return group.list(group.has('rules') ? 'rules' : 'securitygrouprules');
  }
  const lines = printed.split(/\n+/).filter((line) => line.trim() !== '');
  return lines.map((line) => {
    const pairs = [
      ...line.slice(0, LONGEST_PRINTED_RULE).matchAll(/(?:^|, )(\w+)='(.*?)'(?=, \w+='|$)/g),
    ];
    const rule = Object.fromEntries(pairs.map(([, key, text]) => [key, text]));
    // Descriptions are not escaped, so one can break a line in two or pose as a field.
    const isWhole = pairs.map(([pair]) => pair).join('') === line && 'id' in rule;
    // After a stray character, one value would take in the fields that follow it.
    const hidesField = pairs.some(([, , text = '']) => /\w='/.test(text));
    return isWhole && !hidesField && Object.keys(rule).length === pairs.length ? rule : line;
  });
}

function mayNarrow(rule: Fields, key: string): boolean {
  const value = rule.raw(key) ?? '';
  if (MAY_NARROW.test(key)) return value !== '';
  // An absent field means "any", so a misspelt one would widen the rule.
  if (BOOKKEEPING.test(key) || MATCHED.every((each) => rule.has(each))) return false;
  if (typeof value === 'object') return false;
  return LIKE_A_MATCH.test(String(value)) || protocolNumber(String(value)) !== undefined;
}

function addRule(plan: PlanBuilder, group: string, rule: Fields): void {
  const unknown = rule.keys().find((key) => !KNOWN.has(key) && mayNarrow(rule, key));
  if (unknown !== undefined)
    skip(`Its field ${quoted(unknown)} is unknown, and may narrow the rule.`);

  const given = (key: string): string | null => rule.text(key) || null;
  const [remoteGroup, addressGroup] = [given('remotegroupid'), given('remoteaddressgroupid')];
  const prefix = given('remoteipprefix') ?? given('normalizedcidr');
  const protocol = rule.keyword('protocol');
  plan.rule(group, {
    direction: readDirection(rule.keyword('direction')),
    ethertype: rule.text('ethertype') || undefined,
    protocol: protocol === '' || isAnyWord(protocol) ? null : protocol,
    port_range_min: given('portrangemin'),
    port_range_max: given('portrangemax'),
    port_group_id: given('portgroupid'),
    remote_ip_prefix: remoteGroup || addressGroup ? null : prefix,
    remote_group_id: remoteGroup,
    remote_address_group_id: addressGroup,
    description: rule.text('description'),
    tags: Array.isArray(rule.raw('tags')) ? rule.list('tags').map((t) => cleanText(t, 'tags')) : [],
    expires_at: readExpiry(rule.text('expiresat')),
  });
}
