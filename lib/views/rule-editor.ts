import { authorize, byId, usableBy, visibleTo } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { toRange } from '@/lib/model/schemas/port-group-entries';
import { nameOf } from '@/lib/policy/name-of';
import { type PortSet, portSet } from '@/lib/policy/port-set';
import { formOf, type RuleForm } from '@/lib/policy/rule-form/form';

import { WITH_PROJECT } from './summary';

export interface Choice {
  id: string;
  name: string;
  /** The owner's name, when the object is shared from another project. */
  sharedBy?: string;
}

export interface RuleChoices {
  portGroups: Choice[];
  groups: Choice[];
  addressGroups: Choice[];
  /** Of every port group above, and of the one that the opened rule names. */
  ports: Record<string, PortSet>;
}

export interface RuleEditorView {
  choices: RuleChoices;
  /** Some operator policy may override what is typed. */
  isUnderPolicy?: boolean;
  /** Absent when none was asked for, or when it has been deleted. */
  rule?: { id: string; revision: number; form: RuleForm };
}

interface Stored {
  id: string;
  name: string;
  project_id: string;
  project: { name: string };
}

export function toChoice({ id, name, project_id, project }: Stored, projectId: string): Choice {
  return {
    id,
    name: nameOf({ id, name }),
    sharedBy: project_id === projectId ? undefined : project.name,
  };
}

/** Offers what the group's project can use, as far as the actor may see it. */
export async function viewRuleEditor(
  read: Read,
  group: { id: string; project_id: string },
  ruleId: string | undefined,
): Promise<RuleEditorView> {
  authorize(read, 'policy:read');
  const { db, actor } = read;
  const query = {
    where: { AND: [usableBy(group.project_id), visibleTo(actor)] },
    select: { id: true, name: true, project_id: true, ...WITH_PROJECT } as const,
    orderBy: { name: 'asc' } as const,
  };
  const toChoices = (rows: Stored[]): Choice[] =>
    rows.map((row) => toChoice(row, group.project_id));
  const portGroups = await db.portGroup.findMany({
    ...query,
    where: { ...query.where, managed_by: null },
  });
  const rule = await db.rule.findFirst({
    where: { ...byId(ruleId), security_group: { id: group.id, ...visibleTo(actor) } },
  });
  const withRanges = await db.portGroup.findMany({
    where: { id: { in: [...portGroups.map(({ id }) => id), rule?.port_group_id ?? ''] } },
    select: { id: true, ranges: true },
  });
  const ports = withRanges.map(({ id, ranges }): [string, PortSet] => [
    id,
    portSet(ranges.map(toRange)),
  ]);
  const inScope = [null, group.project_id, actor.projectId].map((project_id) => ({ project_id }));
  return {
    isUnderPolicy: (await db.operatorPolicy.count({ where: { OR: inScope } })) > 0,
    choices: {
      portGroups: toChoices(portGroups),
      groups: toChoices(await db.securityGroup.findMany(query)),
      addressGroups: toChoices(await db.addressGroup.findMany(query)),
      ports: Object.fromEntries(ports),
    },
    rule: rule ? { id: rule.id, revision: rule.revision_number, form: formOf(rule) } : undefined,
  };
}
