import { isOperator } from '@/lib/auth/permissions';

import type { Read } from '../context';
import { listScopedGuardrails } from '../guardrails/read';
import type { ScopedGuardrail } from '../guardrails/schema';

export interface GuardrailsView {
  guardrails: ScopedGuardrail[];
  /** Those that the viewer may know. */
  projects: { id: string; name: string }[];
}

export async function viewGuardrails(read: Read): Promise<GuardrailsView> {
  const { db, actor } = read;
  return {
    guardrails: await listScopedGuardrails(read),
    projects: await db.project.findMany({
      where: isOperator(actor) ? {} : { id: actor.projectId },
      select: { id: true, name: true },
      orderBy: { name: 'asc' },
    }),
  };
}
