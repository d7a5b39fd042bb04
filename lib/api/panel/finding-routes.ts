import { z } from 'zod';

import { applyFix } from '@/lib/analysis/findings/fix';
import { findingKind, findingOutput, toFindingOutput } from '@/lib/analysis/findings/output';
import { presentFinding } from '@/lib/analysis/findings/present';
import { text, uuid, validate } from '@/lib/model/validate';

import { viewAllFindings } from '@/lib/views/findings';

import { withDryRun } from '../neutron/dry-run';
import type { Call, Route } from '../route';
import { singleValues } from './single-values';

const filters = z.strictObject({
  kind: findingKind.optional(),
  project_id: text.optional(),
  security_group_id: uuid.optional(),
});

export const findingRoutes: Route[] = [
  {
    method: 'GET',
    path: '/api/v1/findings',
    tag: 'Findings',
    summary: "List what needs attention in the project's groups; for an operator, in all",
    status: 200,
    query: {
      kind: `One of ${findingKind.options.join(', ')}`,
      project_id: 'Only this project',
      security_group_id: 'Only this security group',
    },
    reply: z.object({ findings: z.array(findingOutput) }),
    async handle({ runtime, actor, query }: Call): Promise<object> {
      const given = validate(filters, singleValues(query));
      const scope = { projectId: given.project_id, groupId: given.security_group_id };
      const findings = await runtime.read(actor, (read) =>
        viewAllFindings(read, scope, given.kind),
      );
      return { findings };
    },
  },
  withDryRun({
    method: 'POST',
    path: '/api/v1/findings/:id/fix',
    tag: 'Findings',
    summary: "Apply a finding's fix; 404 if the finding is gone",
    status: 200,
    reply: z.object({ finding: findingOutput }),
    handle: (call) =>
      call.runtime.write(call.actor, async (write) => ({
        finding: toFindingOutput(presentFinding(write, await applyFix(write, call.param('id')))),
      })),
  }),
];
