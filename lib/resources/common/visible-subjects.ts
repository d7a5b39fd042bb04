import { isOperator } from '@/lib/auth/permissions';
import { authorize, ownedBy, visibleTo } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { KINDS, resourceTable } from '@/lib/model/kinds';
import { type Subject, ENFORCED_KINDS } from '@/lib/model/subject';

/** Keeps the subjects that exist for the actor. */
export async function visibleSubjects(
  read: Read,
  subjects: readonly Subject[],
): Promise<Subject[]> {
  authorize(read, 'policy:read');
  const visible: Subject[] = [];
  for (const kind of new Set(subjects.map((subject) => subject.kind))) {
    const ids = subjects.filter((subject) => subject.kind === kind).map(({ id }) => id);
    const rows = await findVisible(read, kind, { id: { in: ids } });
    visible.push(...rows.map(({ id }) => ({ kind, id })));
  }
  return visible;
}

export async function allVisibleSubjects(read: Read): Promise<Subject[]> {
  authorize(read, 'policy:read');
  const found: Subject[][] = [];
  for (const kind of ENFORCED_KINDS) {
    const ids = (await findVisible(read, kind, {})).map(({ id }) => id);
    found.push(ids.sort().map((id) => ({ kind, id })));
  }
  return found.flat();
}

async function findVisible(
  { db, actor }: Read,
  kind: Subject['kind'],
  where: object,
): Promise<{ id: string }[]> {
  const select = { id: true } as const;
  if (kind === 'operator_policy')
    return isOperator(actor) ? db.operatorPolicy.findMany({ where, select }) : [];
  if (kind === 'port_security')
    return isOperator(actor) ? db.portSecurity.findMany({ where, select }) : [];
  const scope = KINDS[kind].resource.isShareable ? visibleTo(actor) : ownedBy(actor);
  return resourceTable(db, kind).findMany({ where: { ...where, ...scope }, select });
}
