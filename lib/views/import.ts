import { isOperator } from '@/lib/auth/permissions';
import type { Read } from '@/lib/model/context';

export interface ImportView {
  mostBytes: number;
  isOperator: boolean;
  /** Those that an imported policy may bind. Empty for all but operators. */
  projects: { id: string; name: string }[];
}

export async function viewImport({ db, actor, limits }: Read): Promise<ImportView> {
  const query = { select: { id: true, name: true }, orderBy: { name: 'asc' } } as const;
  const projects = isOperator(actor) ? await db.project.findMany(query) : [];
  return { mostBytes: limits.importBytes, isOperator: isOperator(actor), projects };
}
