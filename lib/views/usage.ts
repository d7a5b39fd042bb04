import { isOperator } from '@/lib/auth/permissions';
import { authorize, ownedBy } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import type { ShareableKind } from '@/lib/model/schemas/shares';
import type { Sentence } from '@/lib/policy/describe-rule';
import { groupBy } from '@/lib/policy/group-by';
import { policiesVisibleTo, presentRule } from '@/lib/resources/operator-policies/read';
import { RULE_COLUMNS, tablesOf } from '@/lib/resources/shares/shareable';

import { type OperatorRuleRow, wordOperatorRules } from './operator-rules';
import { sentencesFor } from './rule-sentences';
import { WITH_PROJECT } from './summary';

const LISTED_RULES = 100;

export interface UsingGroup {
  id: string;
  name: string;
  /** Set when an operator looks at another project's group. */
  otherProjectName: string | undefined;
  /** Of the interfaces that the viewer may see. */
  interfaceCount: number;
  rules: { id: string; sentence: Sentence }[];
}

export interface UsingPolicy {
  id: string;
  name: string;
  rules: OperatorRuleRow[];
}

export interface Usage {
  ruleCount: number;
  groups: UsingGroup[];
  policies: UsingPolicy[];
  /** Rules that the viewer may see, left out of a long list. */
  unlisted: number;
  /** An owner learns how much other projects depend on the object, and nothing more of them. */
  elsewhere: { rules: number; projects: number; operatorRules: number };
}

/** The rules that refer to a port group, an address group or a security group. */
export async function viewUsage(read: Read, kind: ShareableKind, id: string): Promise<Usage> {
  authorize(read, 'policy:read');
  const { db, actor } = read;
  const where = { [RULE_COLUMNS[kind]]: id, ...ownedBy(actor) };
  const visibleCount = await db.rule.count({ where });
  const rules = await db.rule.findMany({
    where,
    orderBy: [{ security_group: { name: 'asc' } }, { created_at: 'asc' }, { id: 'asc' }],
    take: LISTED_RULES,
    include: {
      ...WITH_PROJECT,
      security_group: {
        select: {
          name: true,
          _count: { select: { memberships: { where: { interface: ownedBy(actor) } } } },
        },
      },
    },
  });
  const sentenceOf = await sentencesFor(read, rules);

  const groups = [...groupBy(rules, (rule) => rule.security_group_id)].map(([groupId, its]) => {
    const [{ security_group, project, project_id }] = its;
    return {
      id: groupId,
      name: security_group.name,
      otherProjectName: project_id === actor.projectId ? undefined : project.name,
      interfaceCount: security_group._count.memberships,
      rules: its.map((rule) => ({ id: rule.id, sentence: sentenceOf(rule) })),
    };
  });
  const elsewhere = await countElsewhere(read, kind, id);
  const above = await findPolicies(read, kind, id);
  return {
    ruleCount: visibleCount + above.count + elsewhere.rules + elsewhere.operatorRules,
    groups,
    policies: above.policies,
    unlisted: visibleCount - rules.length + Math.max(0, above.count - LISTED_RULES),
    elsewhere,
  };
}

async function findPolicies(
  read: Read,
  kind: ShareableKind,
  id: string,
): Promise<{ policies: UsingPolicy[]; count: number }> {
  const where = { [RULE_COLUMNS[kind]]: id, policy: policiesVisibleTo(read.actor) };
  const rules = await read.db.operatorRule.findMany({
    where,
    orderBy: [{ policy: { priority: 'asc' } }, { position: 'asc' }],
    take: LISTED_RULES,
    include: { policy: { select: { id: true, name: true } } },
  });
  const word = await wordOperatorRules(read, rules.map(presentRule));
  const policies = [...groupBy(rules, (rule) => rule.policy_id).values()].map((its) => ({
    ...its[0].policy,
    rules: its.map(presentRule).map(word),
  }));
  return { policies, count: await read.db.operatorRule.count({ where }) };
}

async function countElsewhere(
  { db, actor }: Read,
  kind: ShareableKind,
  id: string,
): Promise<Usage['elsewhere']> {
  const owned = await tablesOf(db, kind).objects.findFirst({
    where: { id, project_id: actor.projectId },
  });
  if (!owned || isOperator(actor)) return { rules: 0, projects: 0, operatorRules: 0 };
  const projects = await db.rule.groupBy({
    by: ['project_id'],
    where: { [RULE_COLUMNS[kind]]: id, project_id: { not: actor.projectId } },
    _count: true,
  });
  return {
    rules: projects.reduce((sum, { _count }) => sum + _count, 0),
    projects: projects.length,
    operatorRules: await db.operatorRule.count({
      where: { [RULE_COLUMNS[kind]]: id, policy: { project_id: { not: actor.projectId } } },
    }),
  };
}
