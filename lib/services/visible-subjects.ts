import { isOperator } from '@/lib/auth/permissions';
import type { Subject } from '@/lib/enforce/types';

import { authorize, ownedBy, visibleTo } from './access';
import type { Read } from './context';

interface Table {
  findMany(args: { where: object; select: { id: true } }): Promise<{ id: string }[]>;
}

/** Keeps the subjects that exist for the actor. */
export async function visibleSubjects(
  read: Read,
  subjects: readonly Subject[],
): Promise<Subject[]> {
  authorize(read, 'policy:read');
  const { db, actor } = read;
  const sources: Record<Subject['kind'], [Table, object]> = {
    address_group: [db.addressGroup, visibleTo(actor)],
    interface: [db.interface, ownedBy(actor)],
    network: [db.network, visibleTo(actor)],
    port_group: [db.portGroup, visibleTo(actor)],
    port_security: [db.portSecurity, isOperator(actor) ? {} : { id: { in: [] } }],
    security_group: [db.securityGroup, visibleTo(actor)],
  };
  const visible: Subject[] = [];
  for (const kind of new Set(subjects.map((subject) => subject.kind))) {
    const [table, scope] = sources[kind];
    const ids = subjects.filter((subject) => subject.kind === kind).map(({ id }) => id);
    const rows = await table.findMany({
      where: { id: { in: ids }, ...scope },
      select: { id: true },
    });
    visible.push(...rows.map(({ id }) => ({ kind, id })));
  }
  return visible;
}
