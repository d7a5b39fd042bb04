import { notFound, visibleTo } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import type { SecurityGroupRule } from '@/lib/model/schemas/rules';

import { getRule } from '../read';
import { asRange, loadPortGroups, portGroupOf } from './expand';
import { rangeId, ruleBehind } from './ids';

export interface Found {
  /** As it is stored. */
  rule: SecurityGroupRule;
  /** As the client sees it. Absent for a rule whose port group is empty. */
  shown: SecurityGroupRule | undefined;
  /** How many rules the client sees in its place. */
  count: number;
}

/** The id of the visible rule that has this id, or that may have a range with it. */
export async function findRuleId({ db, actor }: Read, id: string): Promise<string | undefined> {
  const rows = await db.rule.findMany({
    where: { OR: ruleBehind(id), security_group: visibleTo(actor) },
    select: { id: true, port_group_id: true },
  });
  return (rows.find((row) => row.id === id) ?? rows.find((row) => row.port_group_id))?.id;
}

/** Takes the id of a rule, or of one of its ranges. */
export async function findRange(read: Read, id: string): Promise<Found> {
  const rule = await getRule(read, (await findRuleId(read, id)) ?? id);
  if (rule.port_group_id === null) return { rule, shown: rule, count: 1 };
  const group = portGroupOf(rule, await loadPortGroups(read.db, [rule]));
  const { ranges } = group;
  const range = id === rule.id ? ranges[0] : ranges.find((each) => rangeId(rule.id, each) === id);
  if (!range && id !== rule.id) notFound('Security group rule', id);
  // A range that has become the lowest still answers to the id that it had.
  return { rule, shown: range && { ...asRange(rule, range, group), id }, count: ranges.length };
}

export async function getRange(read: Read, id: string): Promise<SecurityGroupRule> {
  return (await findRange(read, id)).shown ?? notFound('Security group rule', id);
}
