import { keyWithoutPorts } from '@/lib/formats/import/fold';
import { notFound, openForChange, visibleTo } from '@/lib/model/access';
import type { Target, Write } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';
import { ruleUpdate, type SecurityGroupRule } from '@/lib/model/schemas/rules';
import { validate } from '@/lib/model/validate';
import { groupBy } from '@/lib/policy/group-by';
import { fingerprintOf } from '@/lib/policy/normalize-rule';
import { quoted } from '@/lib/policy/parsed';
import { FIRST_PORT, formatRange, LAST_PORT, type PortRange } from '@/lib/policy/port-set';
import { remembered } from '@/lib/policy/remembered';

import { deleteRule, updateRule } from '../change';
import { refuseDuplicates } from '../checks';
import { createRules } from '../create';
import { getRule } from '../read';
import { idOf, loadPortGroups, portGroupOf } from './expand';
import { findRange, findRuleId, type Found, getRange } from './find';

/** A rule that equals a range is a duplicate, as far as the client can see. */
export async function createBesideRanges(
  write: Write,
  inputs: readonly unknown[],
): Promise<SecurityGroupRule[]> {
  // First, since it checks the input and takes the locks. A refusal takes it back.
  const created = await createRules(write, inputs);
  await refuseEqualRanges(write, created);
  return created;
}

/** The ranges of a rule have all else in common, so one of several can change only its description. */
export async function updateRange(
  write: Write,
  target: Target,
  input: unknown,
): Promise<SecurityGroupRule> {
  const { rule, shown, count } = await openRange(write, target);
  if (!shown) notFound('Security group rule', target.id);
  const changed = Object.keys(validate(ruleUpdate, input)).filter((key) => key !== 'description');
  if (count > 1 && changed.length > 0) await refuseOneOfSeveral(write, rule, count);

  const { port_range_min, port_range_max } = shown;
  const leavesPortGroup = rule.port_group_id && changed.some((key) => key.startsWith('port_range'));
  const range = leavesPortGroup ? { port_group_id: null, port_range_min, port_range_max } : {};
  const after = await updateRule(write, { id: rule.id }, { ...range, ...(input as object) });
  if (after.port_group_id !== null) return getRange(write, target.id);
  if (fingerprintOf(after) !== fingerprintOf(rule)) await refuseEqualRanges(write, [after]);
  return after;
}

/** `check` sees the rule as it is stored, and may refuse. */
export async function deleteRange(
  write: Write,
  target: Target,
  check: (rule: SecurityGroupRule) => void,
): Promise<void> {
  const { rule, count } = await openRange(write, target);
  if (count > 1) await refuseOneOfSeveral(write, rule, count);
  check(rule);
  await deleteRule(write, { id: rule.id });
}

async function openRange(write: Write, target: Target): Promise<Found> {
  const id = (await findRuleId(write, target.id)) ?? target.id;
  await openForChange(write, { ...target, id }, getRule);
  return findRange(write, target.id);
}

async function refuseOneOfSeveral(
  { db, actor }: Write,
  { id, port_group_id }: SecurityGroupRule,
  count: number,
): Promise<never> {
  const where = { id: port_group_id ?? '', ...visibleTo(actor) };
  const name = (await db.portGroup.findFirst({ where }))?.name;
  const group = name ? `${quoted(name)} (${port_group_id})` : port_group_id;
  throw new ServiceError(
    'Conflict',
    `This is one of ${count} ranges that rule ${id} takes from port group ${group}, and it cannot be changed or deleted alone. ` +
      `Remove the range from the port group, or change the whole rule in the panel.`,
  );
}

async function refuseEqualRanges(
  { db }: Write,
  rules: readonly SecurityGroupRule[],
): Promise<void> {
  const groupIds = [...new Set(rules.map((rule) => rule.security_group_id))];
  const holders = await db.rule.findMany({
    where: { security_group_id: { in: groupIds }, port_group_id: { not: null } },
  });
  const groups = await loadPortGroups(db, holders);
  const byRest = groupBy(holders, keyWithoutPorts);
  for (const rule of rules) {
    // Every port is stored as no range at all.
    const [min, max] = [rule.port_range_min ?? FIRST_PORT, rule.port_range_max ?? LAST_PORT];
    for (const holder of byRest.get(keyWithoutPorts(rule)) ?? []) {
      const group = portGroupOf(holder, groups);
      const range = findIn(group.ranges, min, max);
      if (!range) continue;
      const expires_at = rule.expires_at === null ? null : new Date(rule.expires_at);
      const wanted = { ...holder, expires_at };
      refuseDuplicates([wanted], { ...holder, id: idOf(holder.id, range, group) });
    }
  }
}

const rangesByPorts = remembered(
  (ranges: readonly PortRange[]) => new Map(ranges.map((each) => [formatRange(each), each])),
);

function findIn(ranges: readonly PortRange[], min: number, max: number): PortRange | undefined {
  return rangesByPorts(ranges).get(formatRange({ min, max }));
}
