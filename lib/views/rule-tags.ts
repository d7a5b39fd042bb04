import type { Read } from '@/lib/model/context';
import type { SecurityGroupRule } from '@/lib/model/schemas/rules';
import { uuid } from '@/lib/model/validate';
import { listRules } from '@/lib/resources/rules/read';

/** The id comes from the address bar, and its rule may be gone or in another group. */
export async function findRule(
  read: Read,
  groupId: string,
  ruleId: string | undefined,
): Promise<SecurityGroupRule | undefined> {
  const id = uuid.safeParse(ruleId).data;
  if (!id) return undefined;
  const [rule] = await listRules(read, { filters: { id: [id], security_group_id: [groupId] } });
  return rule;
}
