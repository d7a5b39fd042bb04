import type { Read } from '../context';
import { listRules } from '../rules/read';
import type { SecurityGroupRule } from '../rules/schema';
import { uuid } from '../validate';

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
