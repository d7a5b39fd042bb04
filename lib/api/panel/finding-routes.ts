import { z } from 'zod';

import { applyFix } from '@/lib/analysis/findings/fix';
import { presentFinding, type ShownFinding, type ShownRule } from '@/lib/analysis/findings/present';
import { text, uuid, validate } from '@/lib/model/validate';
import { sentenceText } from '@/lib/policy/describe-rule';
import { FINDING_KINDS } from '@/lib/policy/findings/kinds';
import { SEVERITIES } from '@/lib/policy/findings/types';
import { viewAllFindings } from '@/lib/views/findings';

import { withDryRun } from '../neutron/dry-run';
import type { Call, Route } from '../route';
import { singleValues } from './single-values';

const kind = z.enum(FINDING_KINDS.map(({ name }) => name));
const rules = z.array(z.object({ id: z.string(), text: z.string() }));

const filters = z.strictObject({
  kind: kind.optional(),
  project_id: text.optional(),
  security_group_id: uuid.optional(),
});

const finding = z.object({
  id: z.string().describe('The same for as long as the finding and its fix are'),
  kind,
  severity: z.enum(SEVERITIES),
  title: z.string(),
  detail: z.string(),
  project_id: z.string(),
  subject: z.object({ kind: z.string(), id: z.string(), name: z.string() }),
  rules: rules.describe('The rules that it is about'),
  causes: rules.describe('The rules that make it so'),
  fix: z.object({ title: z.string(), steps: z.array(z.string()) }).nullable(),
});

function toWire({
  projectId,
  subject,
  rules,
  causes,
  ruleCount,
  causeCount,
  fix,
  ...rest
}: ShownFinding): z.infer<typeof finding> {
  const worded = ({ id, sentence }: ShownRule) => ({ id, text: sentenceText(sentence) });
  return {
    ...rest,
    project_id: projectId,
    subject: { kind: subject.kind, id: subject.id, name: subject.name },
    rules: rules.map(worded),
    causes: causes.map(worded),
    fix: fix && { title: fix.title, steps: fix.steps },
  };
}

export const findingRoutes: Route[] = [
  {
    method: 'GET',
    path: '/api/v1/findings',
    tag: 'Findings',
    summary: "List what needs attention in the project's groups; for an operator, in all",
    status: 200,
    query: {
      kind: `One of ${kind.options.join(', ')}`,
      project_id: 'Only this project',
      security_group_id: 'Only this security group',
    },
    reply: z.object({ findings: z.array(finding) }),
    async handle({ runtime, actor, query }: Call): Promise<object> {
      const given = validate(filters, singleValues(query));
      const scope = { projectId: given.project_id, groupId: given.security_group_id };
      const findings = await runtime.read(actor, (read) =>
        viewAllFindings(read, scope, given.kind),
      );
      return { findings: findings.map(toWire) };
    },
  },
  withDryRun({
    method: 'POST',
    path: '/api/v1/findings/:id/fix',
    tag: 'Findings',
    summary: "Apply a finding's fix; 404 if the finding is gone",
    status: 200,
    reply: z.object({ finding }),
    handle: (call) =>
      call.runtime.write(call.actor, async (write) => ({
        finding: toWire(presentFinding(write, await applyFix(write, call.param('id')))),
      })),
  }),
];
