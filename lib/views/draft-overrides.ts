import { rulesOver } from '@/lib/analysis/policy-targets';
import { loadPolicy, type Policy } from '@/lib/analysis/visible-policy';
import { isOperator } from '@/lib/auth/permissions';
import { notFound, visibleTo } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { loadMembers, prefixesOfList, sourcesAmong } from '@/lib/model/load-remotes';
import { loadRanges } from '@/lib/model/load-rules';
import { Pace } from '@/lib/model/pace';
import { describeOverriding, type Overriding } from '@/lib/policy/operator/describe-fate';
import { fateOf } from '@/lib/policy/operator/shares';
import type { PortRange } from '@/lib/policy/port-set';
import { toRule } from '@/lib/policy/rule';
import type { RuleForm } from '@/lib/policy/rule-form/form';
import { readForm } from '@/lib/policy/rule-form/read-form';

import { targetOfGroup } from './group-policies';
import { viewSecurityGroup } from './security-groups';

/** What operator policies would take from the rule in the editor. Undefined also while it cannot be read. */
export async function viewDraftOverrides(
  read: Read,
  groupId: string,
  form: RuleForm,
): Promise<Overriding | undefined> {
  const { id } = await viewSecurityGroup(read, groupId);
  const { plan } = readForm(form);
  if (!plan) return undefined;
  const policy = await loadPolicy(read, { id: { in: [] } });
  const operatorRules = rulesOver(policy.operatorPolicies, await targetOfGroup(read, id));
  const above = { operatorRules, ...(await withRemote(read, policy, form)) };
  const ranges = plan.newPortGroup?.ranges ?? (await rangesOf(read, form));
  const fates = await new Pace().map(plan.rules, (fields) => {
    const port_group_id = plan.newPortGroup ? '' : fields.port_group_id;
    const rule = toRule({ ...fields, port_group_id, id: '', security_group_id: id }, ranges);
    return [rule, fateOf(rule, above)] as const;
  });
  return describeOverriding(new Map(fates), above, policy.names);
}

async function rangesOf(
  { db, actor }: Read,
  { portGroupId: id }: RuleForm,
): Promise<readonly PortRange[]> {
  if (id === null) return [];
  if ((await db.portGroup.count({ where: { id, ...visibleTo(actor) } })) === 0)
    notFound('Port group', id);
  return (await loadRanges(db, [id])).get(id) ?? [];
}

async function withRemote(
  { db, actor }: Read,
  { addresses, concealed }: Policy,
  { remote }: RuleForm,
): Promise<Pick<Policy, 'addresses' | 'concealed'>> {
  if (!remote || !('id' in remote) || addresses.has(remote.id)) return { addresses, concealed };
  const { id } = remote;
  const where = { id, ...visibleTo(actor) };
  if (remote.kind === 'address-group') {
    const list = (await db.addressGroup.findFirst({ where })) ?? notFound('Address group', id);
    return { concealed, addresses: new Map(addresses).set(id, prefixesOfList(id, list.addresses)) };
  }
  if ((await db.securityGroup.count({ where })) === 0) notFound('Security group', id);
  const members = (await loadMembers(db, [id])).get(id);
  const hasStrangers =
    !isOperator(actor) && members?.projectIds.some((each) => each !== actor.projectId);
  return {
    addresses: new Map(addresses).set(id, sourcesAmong(members?.addresses ?? [])),
    concealed: hasStrangers ? new Set([...concealed, id]) : concealed,
  };
}
