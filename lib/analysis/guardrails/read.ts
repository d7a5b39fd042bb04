import { type Actor, isOperator } from '@/lib/auth/permissions';
import type { Prisma } from '@/lib/db/database';
import { authorize, byId, notFound } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { describeStatement } from '@/lib/policy/guardrails/guardrail';

import type { ScopedGuardrail, ShownGuardrail } from './schema';
import { withBoundGroups } from './scope';

/** Those that bind the actor's project; for an operator, all. */
export async function listGuardrails(read: Read): Promise<ShownGuardrail[]> {
  authorize(read, 'policy:read');
  const where = binding(read.actor);
  const rows = await read.db.guardrail.findMany({ where, orderBy: { name: 'asc' } });
  return rows.map(presentGuardrail);
}

export async function listScopedGuardrails(read: Read): Promise<ScopedGuardrail[]> {
  const scoped: ScopedGuardrail[] = [];
  for (const each of await listGuardrails(read)) scoped.push(await withBoundGroups(read, each));
  return scoped;
}

export async function getGuardrail(read: Read, id: string): Promise<ShownGuardrail> {
  authorize(read, 'policy:read');
  const row = await read.db.guardrail.findFirst({ where: { ...byId(id), ...binding(read.actor) } });
  return row ? presentGuardrail(row) : notFound('Guardrail', id);
}

export function presentGuardrail(row: Prisma.GuardrailModel): ShownGuardrail {
  return { ...row, text: describeStatement(row) };
}

function binding(actor: Actor): Prisma.GuardrailWhereInput {
  return isOperator(actor) ? {} : { OR: [{ project_id: null }, { project_id: actor.projectId }] };
}
