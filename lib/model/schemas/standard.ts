import { z } from 'zod';

import { text, upToFirstFault } from '../validate';

const MAX_TAGS = 50;

export const tag = text
  .min(1, 'must not be empty')
  .refine(
    (value) => !value.includes(','),
    'must not hold a comma, which separates tags in filters',
  );

export const tagList = upToFirstFault(
  z
    .array(tag)
    .max(MAX_TAGS, `must have at most ${MAX_TAGS} tags`)
    .refine(isDistinct, 'must not repeat a tag'),
);

export const owner = { project_id: text.optional(), tenant_id: text.optional() };

export const labels = { name: text.optional(), description: text.optional() };

/** What a create of any named object accepts. */
export const standardInput = { ...owner, ...labels, tags: tagList.optional() };

/** What every object is shown with. */
export const standardOutput = z.object({
  id: z.string(),
  project_id: z.string(),
  tenant_id: z.string().describe('The older name of project_id'),
  description: z.string(),
  tags: z.array(z.string()),
  revision_number: z.int(),
  created_at: z.iso.datetime(),
  updated_at: z.iso.datetime(),
  managed_by: z.string().optional().describe('The cluster that made it, which alone may change it'),
});

interface StandardRow {
  id: string;
  project_id: string;
  description: string;
  tags: string[];
  revision_number: number;
  created_at: Date;
  updated_at: Date;
}

export function presentStandard(
  row: StandardRow & { managed_by?: string | null },
): z.infer<typeof standardOutput> {
  return {
    id: row.id,
    project_id: row.project_id,
    tenant_id: row.project_id,
    description: row.description,
    tags: row.tags.toSorted(),
    revision_number: row.revision_number,
    created_at: toSeconds(row.created_at),
    updated_at: toSeconds(row.updated_at),
    ...(row.managed_by ? { managed_by: row.managed_by } : {}),
  };
}

/** The columns that every new row starts with. */
export function newRow(
  projectId: string,
  given: { description?: string; tags?: string[] },
): Omit<StandardRow, 'revision_number'> {
  const now = new Date();
  return {
    id: crypto.randomUUID(),
    project_id: projectId,
    description: given.description ?? '',
    tags: given.tags ?? [],
    created_at: now,
    updated_at: now,
  };
}

/** The columns that every update sets. */
export function nextRevision(): { revision_number: { increment: number }; updated_at: Date } {
  return { revision_number: { increment: 1 }, updated_at: new Date() };
}

export function isDistinct(values: readonly unknown[]): boolean {
  return new Set(values).size === values.length;
}

export function toSeconds(time: Date): string {
  return `${time.toISOString().slice(0, 19)}Z`;
}
