import { listScopedGuardrails } from '@/lib/analysis/guardrails/read';
import type { ScopedGuardrail } from '@/lib/analysis/guardrails/schema';
import { isOperator } from '@/lib/auth/permissions';
import type { Read } from '@/lib/model/context';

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
