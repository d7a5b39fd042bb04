import { isOperator } from '@/lib/auth/permissions';
import { authorize, ownedBy } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import type { ShareableKind } from '@/lib/model/schemas/shares';
import type { Sentence } from '@/lib/policy/describe-rule';
import { groupBy } from '@/lib/policy/group-by';
import { RULE_COLUMNS, tablesOf } from '@/lib/resources/shares/shareable';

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

export interface Usage {
  ruleCount: number;
  groups: UsingGroup[];
  /** Rules that the viewer may see, left out of a long list. */
  unlisted: number;
  /** An owner learns how much other projects depend on the object, and nothing more of them. */
  elsewhere: { rules: number; projects: number };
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
  return {
    ruleCount: visibleCount + elsewhere.rules,
    groups,
    unlisted: visibleCount - rules.length,
    elsewhere,
  };
}

async function countElsewhere(
  { db, actor }: Read,
  kind: ShareableKind,
  id: string,
): Promise<Usage['elsewhere']> {
  const owned = await tablesOf(db, kind).objects.findFirst({
    where: { id, project_id: actor.projectId },
  });
  if (!owned || isOperator(actor)) return { rules: 0, projects: 0 };
  const projects = await db.rule.groupBy({
    by: ['project_id'],
    where: { [RULE_COLUMNS[kind]]: id, project_id: { not: actor.projectId } },
    _count: true,
  });
  return {
    rules: projects.reduce((sum, { _count }) => sum + _count, 0),
    projects: projects.length,
  };
}
