import { z } from 'zod';

import { sentenceText } from '@/lib/policy/describe-rule';
import { FINDING_KINDS } from '@/lib/policy/findings/kinds';
import { SEVERITIES } from '@/lib/policy/findings/types';

import type { ShownFinding, ShownRule } from './present';

export const findingKind = z.enum(FINDING_KINDS.map(({ name }) => name));
const rules = z.array(z.object({ id: z.string(), text: z.string() }));

/** A finding as the API gives it. */
export const findingOutput = z.object({
  id: z.string().describe('The same for as long as the finding and its fix are'),
  kind: findingKind,
  severity: z.enum(SEVERITIES),
  title: z.string(),
  detail: z.string(),
  project_id: z.string(),
  subject: z.object({ kind: z.string(), id: z.string(), name: z.string() }),
  rules: rules.describe('The rules that it is about'),
  causes: rules.describe('The rules that make it so'),
  guardrail: z.string().optional().describe('The name of the guardrail that is broken'),
  fix: z.object({ title: z.string(), steps: z.array(z.string()) }).nullable(),
});

export type FindingOutput = z.infer<typeof findingOutput>;

export function toFindingOutput({
  projectId,
  subject,
  rules,
  causes,
  ruleCount,
  causeCount,
  fix,
  ...rest
}: ShownFinding): FindingOutput {
  const worded = ({ id, sentence }: ShownRule): FindingOutput['rules'][number] => ({
    id,
    text: sentenceText(sentence),
  });
  return {
    ...rest,
    project_id: projectId,
    subject: { kind: subject.kind, id: subject.id, name: subject.name },
    rules: rules.map(worded),
    causes: causes.map(worded),
    fix: fix && { title: fix.title, steps: fix.steps },
  };
}
