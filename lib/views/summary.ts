import { type Actor, denialReason, isOperator } from '@/lib/auth/permissions';
import type { Read } from '@/lib/model/context';
import { MANAGED_DENIAL } from '@/lib/resources/common/managed';

interface Stored<Time> {
  id: string;
  project_id: string;
  name: string;
  description: string;
  tags: string[];
  revision_number: number;
  created_at: Time;
  updated_at: Time;
}

/** What the panel shows of any named object. */
export interface ObjectSummary extends Stored<string> {
  projectName: string;
  /** Why the viewer may not change it, if they may not. */
  denial: string | undefined;
  /** The id of the cluster that manages it. */
  managedBy?: string;
}

export const WITH_PROJECT = { project: { select: { name: true } } } as const;

export function summarize(
  { actor }: Read,
  row: Stored<Date> & { project: { name: string }; managed_by?: string | null },
): ObjectSummary {
  return {
    id: row.id,
    project_id: row.project_id,
    name: row.name,
    description: row.description,
    tags: row.tags.toSorted(),
    revision_number: row.revision_number,
    created_at: row.created_at.toISOString(),
    updated_at: row.updated_at.toISOString(),
    projectName: row.project.name,
    managedBy: row.managed_by ?? undefined,
    denial: canManage(actor, row)
      ? (denialReason(actor, 'policy:write') ?? (row.managed_by ? MANAGED_DENIAL : undefined))
      : `Only project ${row.project.name}, which shares this, can change it.`,
  };
}

/** Whether the object is the actor's own, as opposed to one that is only shared with them. */
export function canManage(actor: Actor, object: { project_id: string }): boolean {
  return object.project_id === actor.projectId || isOperator(actor);
}

export interface GroupSummary extends ObjectSummary {
  /** The rules that name the group. One that is shared with the viewer counts only theirs. */
  ruleCount: number;
  isShared: boolean;
  /** Why the viewer may not change its entries, if they may not. */
  entriesDenial: string | undefined;
}

const NAMED_BY_POLICY = 'An operator policy names it, so only an operator can change its entries.';

interface Counts {
  _count: { rules: number; operator_rules: number; shares: number };
  rules: { id: string }[];
}

export type WithUse = typeof WITH_PROJECT & {
  _count: { select: { rules: true; operator_rules: true; shares: true } };
  rules: { where: { project_id: string }; select: { id: true } };
};

/** What to include in a query for `summarizeGroup`. */
export function withUse({ actor }: Read): WithUse {
  return {
    ...WITH_PROJECT,
    _count: { select: { rules: true, operator_rules: true, shares: true } },
    rules: { where: { project_id: actor.projectId }, select: { id: true } },
  };
}

export function summarizeGroup(
  read: Read,
  row: Parameters<typeof summarize>[1] & Counts,
): GroupSummary {
  const summary = summarize(read, row);
  const { rules, operator_rules: operatorRules } = row._count;
  const isHeld = operatorRules > 0 && !isOperator(read.actor);
  return {
    ...summary,
    entriesDenial: summary.denial ?? (isHeld ? NAMED_BY_POLICY : undefined),
    ruleCount: canManage(read.actor, row) ? rules + operatorRules : row.rules.length,
    isShared: row._count.shares > 0,
  };
}
