import { isOperator } from '@/lib/auth/permissions';

import type { Read } from '../context';
import { listGuardrails } from '../guardrails/read';
import type { ShownGuardrail } from '../guardrails/schema';

export interface GuardrailsView {
  guardrails: ShownGuardrail[];
  /** Those that the viewer may know. */
  projects: { id: string; name: string }[];
}

export async function viewGuardrails(read: Read): Promise<GuardrailsView> {
  const { db, actor } = read;
  return {
    guardrails: await listGuardrails(read),
    projects: await db.project.findMany({
      where: isOperator(actor) ? {} : { id: actor.projectId },
      select: { id: true, name: true },
      orderBy: { name: 'asc' },
    }),
  };
}
