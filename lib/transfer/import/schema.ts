import { z } from 'zod';

import { IMPORT_FORMATS, type ImportFormat } from '@/lib/formats/import/plan';
import { impactOutput } from '@/lib/model/schemas/impact';
import { flag, text } from '@/lib/model/validate';

export const importOptions = z.strictObject({
  dry_run: flag.default(false).describe('true to change nothing, and get the preview'),
  fold: flag
    .default(false)
    .describe('true to fold rules that differ only in ports into port groups'),
  replace: flag
    .default(false)
    .describe("true to remove the rules of the file's groups that it lacks"),
  raise_quota: flag
    .default(false)
    .describe('true to raise any quota that is too low; for operators'),
  strict: flag.default(false).describe('true to import nothing if anything would be left out'),
  group: text.trim().optional().describe('The group for a file that names none'),
  token: text
    .optional()
    .describe("The preview's impact.token, to refuse if the impact has changed"),
});

export const IMPORT_QUOTAS = ['security_group', 'security_group_rule', 'port_group'] as const;

const ruleCounts = {
  create: z.int(),
  remove: z.int(),
  unlisted: z.int().describe('Rules that are there, are not in the file, and stay'),
};

export const importOutput = z.object({
  format: z.enum(Object.keys(IMPORT_FORMATS) as ImportFormat[]),
  groups: z.array(
    z.object({
      id: z.string().nullable().describe('Null in a preview, for a group that is new'),
      name: z.string(),
      is_new: z.boolean(),
      ...ruleCounts,
    }),
  ),
  rules: z.object({ ...ruleCounts, present: z.int().describe('There already, or given twice') }),
  fold: z.object({ before: z.int(), after: z.int(), port_groups: z.int() }),
  shortfalls: z.array(
    z.object({ resource: z.enum(IMPORT_QUOTAS), limit: z.int(), needed: z.int() }),
  ),
  report: z.array(
    z.object({ place: z.string(), level: z.enum(['skipped', 'warning']), message: z.string() }),
  ),
  impact: impactOutput
    .optional()
    .describe('In a preview that the quotas allow. Groups without members are left out'),
});

export type ImportOptions = z.output<typeof importOptions>;
export type ImportSummary = z.output<typeof importOutput>;

export interface ImportProgress {
  stage: 'comparing' | 'writing' | 'checking';
  /** Of the rules to create. */
  done: number;
  total: number;
}
