import { loadPolicy } from '@/lib/analysis/visible-policy';
import type { Read } from '@/lib/model/context';
import { Pace } from '@/lib/model/pace';
import type { GroupUse } from '@/lib/model/schemas/traffic';
import { describeRule, sentenceText } from '@/lib/policy/describe-rule';
import { loadRuleUse, loadWatchfulness } from '@/lib/traffic/use';
import { viewSecurityGroup } from './security-groups';

/** How much each of a group's rules is used, on the actor's own interfaces. */
export async function viewGroupUse(read: Read, groupId: string): Promise<GroupUse> {
  const { id } = await viewSecurityGroup(read, groupId);
  const { rules, names } = await loadPolicy(read, { security_group_id: id });
  const uses = await loadRuleUse(
    read,
    rules.map((rule) => rule.id),
  );
  return {
    rules: await new Pace().map(rules, (rule) => {
      const { connections = 0, alone = 0, lastUsed } = uses.get(rule.id) ?? {};
      const text = sentenceText(describeRule(rule, names));
      return {
        rule_id: rule.id,
        text,
        connections,
        alone,
        last_used: lastUsed?.toISOString() ?? null,
      };
    }),
    watched: (await loadWatchfulness(read, [id])).get(id)?.share ?? 0,
  };
}
