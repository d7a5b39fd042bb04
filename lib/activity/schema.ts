import { z } from 'zod';

import { impactOutput } from '@/lib/model/schemas/impact';
import { text } from '@/lib/model/validate';

/** An edit that leaves more of a group's entries than this alone is logged without them. */
export const MOST_UNCHANGED_ENTRIES = 100;

const named = z.object({ id: z.string(), name: z.string() });
const snapshot = z.record(z.string(), z.unknown()).nullable().optional();
const whole = z.union([z.int(), z.string().regex(/^\d+$/, 'must be a number').transform(Number)]);

export const activityQuery = z.strictObject({
  object: text.optional(),
  user: text.optional(),
  kind: text.optional(),
  q: text.optional(),
  cursor: text.optional(),
  limit: whole.pipe(z.int().min(1).max(100)).default(25),
});

export const entryQuery = z.strictObject({ offset: whole.pipe(z.int32().min(0)).default(0) });

const fieldChange = z.object({
  field: z.string(),
  before: z.string().nullable().describe('Of a list, only the items that left'),
  after: z.string().nullable().describe('Of a list, only the items that came'),
});

const description = z.object({
  action: z.enum(['created', 'changed', 'deleted', 'expired']),
  text: z.string(),
  fields: z.array(fieldChange),
  note: z.string().nullable().describe('Says so when an expired rule was removed late'),
});

const change = description.extend({
  kind: z.string(),
  id: z.string(),
  project: named.nullable().describe("Null for another project's object, and for a user"),
  subject: named
    .extend({ kind: z.string().nullable().describe('Null once it is deleted') })
    .describe('The object in whose history it stands: for a rule, its group'),
  before: snapshot.describe(
    `The whole object, but of an edited list only what changed if over ${MOST_UNCHANGED_ENTRIES} entries did not: unchanged_entries counts those. ` +
      "Only in a single entry, and only one's own",
  ),
  after: snapshot,
});

export const entryOutput = z.object({
  id: z.string(),
  at: z.iso.datetime(),
  user: named.nullable().describe("Null when only another project's objects were changed"),
  by_operator_policy: z
    .boolean()
    .describe(
      'It changed an operator policy that can apply in the project, or a list that one names',
    ),
  change_count: z.int().describe('How many the caller may see'),
  changes: z.array(change).describe('In a list the first 3; in a single entry 100 at a time'),
  impact: impactOutput.pick({ effective: true, cases: true, elsewhere: true, warnings: true }),
  undoes: z.string().nullable(),
  undone_by: z.string().nullable(),
});

export const activityOutput = z.object({
  entries: z.array(entryOutput),
  next_cursor: z.string().nullable(),
});

export type FieldChange = z.infer<typeof fieldChange>;
export type Description = z.infer<typeof description>;
export type EntryChange = z.infer<typeof change>;
export type Entry = z.infer<typeof entryOutput>;
export type ActivityPage = z.infer<typeof activityOutput>;
