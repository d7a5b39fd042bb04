import { isOperator } from '@/lib/auth/permissions';
import { authorize } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { toOperatorRule } from '@/lib/model/load-operator-policies';
import { loadRanges } from '@/lib/model/load-rules';
import { loadNamedObjects, namesKnownTo } from '@/lib/model/named-objects';
import type { ShownOperatorRule } from '@/lib/model/schemas/operator-policies';
import { describeRule, type Sentence } from '@/lib/policy/describe-rule';
import { portSet } from '@/lib/policy/port-set';
import { type Action, matchesNothing } from '@/lib/policy/rule';
import { formOf, type RuleForm } from '@/lib/policy/rule-form/form';

import { idsOf } from './matching';
import { type RuleChoices, toChoice } from './rule-editor';
import { WITH_PROJECT } from './summary';

export interface OperatorRuleRow extends Pick<
  ShownOperatorRule,
  'id' | 'action' | 'direction' | 'description' | 'expires_at'
> {
  sentence: Sentence;
  hasNoPorts: boolean;
}

export interface OperatorRuleEditorView {
  choices: RuleChoices;
  /** Absent when none was asked for, or when it has been deleted. */
  rule?: { id: string; action: Action; form: RuleForm };
}

/** Words rules of policies that the viewer may read. Those disclose their port groups and address groups, and no security group. */
export async function wordOperatorRules(
  { db, actor }: Read,
  rules: readonly ShownOperatorRule[],
): Promise<(rule: ShownOperatorRule) => OperatorRuleRow> {
  const portGroupIds = rules.flatMap((rule) => rule.port_group_id ?? []);
  const listIds = rules.flatMap((rule) => rule.remote_address_group_id ?? []);
  const groupIds = rules.flatMap((rule) => rule.remote_group_id ?? []);
  const knower = isOperator(actor) ? undefined : actor.projectId;
  const names = new Map([
    ...namesKnownTo(await loadNamedObjects(db, [...portGroupIds, ...listIds]), undefined),
    ...namesKnownTo(await loadNamedObjects(db, groupIds), knower),
  ]);
  const ranges = await loadRanges(db, portGroupIds);
  return (stored) => {
    const { id, action, direction, description, expires_at } = stored;
    const rule = toOperatorRule('', stored, ranges);
    const [sentence, hasNoPorts] = [describeRule(rule, names), matchesNothing(rule)];
    return { id, action, direction, description, expires_at, sentence, hasNoPorts };
  };
}

/** Offers every project's groups, but for those that a cluster manages. */
export async function viewOperatorRuleEditor(
  read: Read,
  policyId: string,
  ruleId: string | undefined,
): Promise<OperatorRuleEditorView> {
  authorize(read, 'policies:manage');
  const { db, actor } = read;
  const query = {
    select: { id: true, name: true, project_id: true, ...WITH_PROJECT },
    orderBy: { name: 'asc' },
  } as const;
  const where = { managed_by: null };
  const portGroups = await db.portGroup.findMany({ ...query, where });
  const groups = await db.securityGroup.findMany({ ...query, where });
  const addressGroups = await db.addressGroup.findMany(query);
  const ranges = await loadRanges(db, idsOf(portGroups));
  const rules = await db.operatorRule.findMany({ where: { policy_id: policyId } });
  const rule = rules.find(({ id }) => id === ruleId);
  return {
    choices: {
      portGroups: portGroups.map((row) => toChoice(row, actor.projectId)),
      groups: groups.map((row) => toChoice(row, actor.projectId)),
      addressGroups: addressGroups.map((row) => toChoice(row, actor.projectId)),
      ports: Object.fromEntries([...ranges].map(([id, its]) => [id, portSet(its)])),
    },
    rule: rule && { id: rule.id, action: rule.action, form: formOf(rule) },
  };
}
