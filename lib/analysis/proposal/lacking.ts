import { loadPolicy } from '@/lib/analysis/visible-policy';
import type { Read } from '@/lib/model/context';
import { Pace } from '@/lib/model/pace';
import { groupBy } from '@/lib/policy/group-by';
import { operatorRulesFor } from '@/lib/policy/operator/policy';
import { remembered } from '@/lib/policy/remembered';
import { repliesTo } from '@/lib/policy/traffic/conversation';
import { TrafficJudge } from '@/lib/policy/traffic/judge';
import type { Need } from '@/lib/policy/traffic/propose';
import { type End, filterKeyOf, loadEnds, targetOf } from '@/lib/traffic/peers';
import { type ConversationRow, toConversation } from '@/lib/traffic/stored';

export type LackingRow = ConversationRow & Pick<Need, 'areRepliesDecided'>;

/**
 * Those that a new rule would help. A rule of any of the member's groups may have been added since, and
 * no rule changes what an operator allows or denies.
 */
export async function thoseLackingRules(
  read: Read,
  rows: readonly ConversationRow[],
): Promise<LackingRow[]> {
  if (rows.length === 0) return [];
  const ends = await loadEnds(read, rows);
  const groupIds = [...new Set(rows.flatMap((row) => ends.own(row)?.group_ids ?? []))];
  const { rules, operatorPolicies, addresses, statelessGroups } = await loadPolicy(read, {
    security_group_id: { in: groupIds },
  });
  const byGroup = groupBy(rules, ({ groupId }) => groupId);
  const keyOf = remembered(filterKeyOf);
  const owned = rows.flatMap((row) => (ends.own(row) ? { row, end: ends.own(row) as End } : []));

  const lacking: LackingRow[] = [];
  const pace = new Pace();
  for (const same of groupBy(owned, ({ end }) => keyOf(end)).values()) {
    const [{ end }] = same;
    const own = end.group_ids.flatMap((id) => byGroup.get(id) ?? []);
    const operatorRules = operatorRulesFor(operatorPolicies, targetOf(end));
    const judge = new TrafficJudge({ operatorRules, rules: own, addresses, portSecurity: true });
    const above = new TrafficJudge({ operatorRules, rules: [], addresses, portSecurity: true });
    const isStateless = own.some(({ groupId }) => statelessGroups.has(groupId));
    await pace.each(same, ({ row }) => {
      const conversation = toConversation(row);
      if (!above.lacksRule(conversation)) return;
      const replies = repliesTo(conversation);
      const lacksReplies = isStateless && row.is_answered && replies && judge.lacksRule(replies);
      if (!lacksReplies && !judge.lacksRule(conversation)) return;
      lacking.push({ ...row, areRepliesDecided: replies && !above.lacksRule(replies) });
    });
  }
  return lacking;
}
