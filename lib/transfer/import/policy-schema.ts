import { z } from 'zod';

import { impactOutput } from '@/lib/model/schemas/impact';
import { operatorPolicyInput } from '@/lib/model/schemas/operator-policies';
import { flag, text } from '@/lib/model/validate';

import { importOptions, importOutput } from './schema';

const { name, priority } = operatorPolicyInput.shape;

export const policyImportOptions = z.strictObject({
  dry_run: importOptions.shape.dry_run,
  name: name.describe("The policy's name"),
  priority: z
    .string()
    .regex(/^\d{1,9}$/, 'must be a whole number')
    .transform(Number)
    .pipe(priority)
    .describe('The lowest is tried first. No two policies may have the same'),
  project: text.describe("The name or id of the project that it binds, or '*' for all"),
  group: text
    .trim()
    .min(1, 'must not be empty')
    .optional()
    .describe('Binds only the members of groups with this name, and takes only their rows'),
  allow_as_pass: flag
    .default(false)
    .describe('true to leave what the rows allow to the security groups'),
  replace: flag.default(false).describe('true to replace a policy of that name'),
  token: importOptions.shape.token,
});

export const policyImportOutput = z.object({
  id: z.string().nullable().describe('Null in a preview, for a policy that is new'),
  result: z
    .enum(['created', 'configured', 'unchanged', 'refused'])
    .describe('Only a preview says refused: the report has rows that cannot be read'),
  rules: z
    .array(
      z.object({ place: z.string(), action: z.enum(['allow', 'deny', 'pass']), text: z.string() }),
    )
    .describe('In the order in which they are tried'),
  details: z.array(z.string()).describe('What differs from the policy that it replaces'),
  report: importOutput.shape.report,
  impact: impactOutput.optional().describe('In a preview that is not refused'),
});

export type PolicyImportOptions = z.output<typeof policyImportOptions>;
export type PolicyImportSummary = z.output<typeof policyImportOutput>;
