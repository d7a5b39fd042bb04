import { z } from 'zod';

import { ENFORCED_KINDS } from '../subject';
import { text } from '../validate';
import { impactOutput } from './impact';

export const applyInput = z.strictObject({
  files: z
    .array(z.strictObject({ name: text, content: z.string().describe('YAML or JSON') }))
    .min(1, 'must hold at least one file'),
  host: text.optional().describe('The host that PortSecurity objects are for'),
  set: text
    .min(1, 'must not be empty')
    .optional()
    .describe('Remembers what is created under this name'),
  prune: z
    .boolean()
    .optional()
    .describe('Deletes what the set created, and the files no longer hold'),
});

export const appliedOutput = z.object({
  kind: z.string(),
  name: z.string(),
  id: z.string().optional(),
  result: z.enum(['created', 'configured', 'unchanged', 'pruned']),
  details: z.array(z.string()).optional().describe('What differs, a line each'),
  warning: z.string().optional().describe('Why the object has no effect'),
  subject: z
    .object({ kind: z.enum(ENFORCED_KINDS), id: z.string() })
    .optional()
    .describe('Absent when no switch enforces it'),
});

export const differenceOutput = z.object({
  changes: z.array(appliedOutput.omit({ id: true, subject: true })),
  impact: impactOutput,
});

export type ApplyOptions = Omit<z.infer<typeof applyInput>, 'files'>;
export type Difference = z.infer<typeof differenceOutput>;
export type Applied = z.infer<typeof appliedOutput>;
