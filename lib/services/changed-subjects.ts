import { type Actor, isOperator } from '@/lib/auth/permissions';

import type { Change } from './context';
import type { Interface } from './interfaces/schema';
import type { SecurityGroupRule } from './rules/schema';
import type { Enforced } from './subject';

/** The objects whose statuses together say how far a write has reached the switches. */
export function subjectsOfChanges(actor: Actor, changes: readonly Change[]): Enforced[] {
  const gone = new Set(changes.flatMap(({ id, after }) => (after ? [] : id)));
  const subjects = changes
    .filter(({ projectId }) => isOperator(actor) || projectId === actor.projectId)
    .flatMap((change) => subjectOf(change) ?? [])
    .filter(({ id }) => !gone.has(id));
  return [...new Map(subjects.map((subject) => [subject.id, subject])).values()];
}

function subjectOf({ kind, id, before, after }: Change): Enforced | undefined {
  switch (kind) {
    case 'rule':
      return {
        kind: 'security_group',
        id: ((after ?? before) as SecurityGroupRule).security_group_id,
      };
    case 'interface':
      // Its network waits for the switch that it has left.
      return after ? { kind, id } : { kind: 'network', id: (before as Interface).network_id };
    case 'instance':
      return { kind: 'interface', id };
    case 'address_group':
    case 'port_group':
      return before ? { kind, id } : undefined;
    case 'port_security':
      return { kind, id };
    default:
      return undefined;
  }
}
