import { z } from 'zod';

import { getGuardrail, listScopedGuardrails } from '@/lib/analysis/guardrails/read';
import { guardrailInput, scopedGuardrailOutput } from '@/lib/analysis/guardrails/schema';
import { withBoundGroups } from '@/lib/analysis/guardrails/scope';
import {
  createGuardrail,
  deleteGuardrail,
  replaceGuardrail,
} from '@/lib/analysis/guardrails/write';

import type { Call, Route } from '../route';

const tag = 'Guardrails';
const path = '/api/v1/guardrails';
const reply = z.object({ guardrail: scopedGuardrailOutput });

export const guardrailRoutes: Route[] = [
  {
    method: 'GET',
    path,
    tag,
    summary: 'List the guardrails that bind the project; for an operator, all',
    status: 200,
    reply: z.object({ guardrails: z.array(scopedGuardrailOutput) }),
    handle: async ({ runtime, actor }: Call) => ({
      guardrails: await runtime.read(actor, listScopedGuardrails),
    }),
  },
  {
    method: 'POST',
    path,
    tag,
    summary: 'Create a guardrail. What already breaks it becomes a finding',
    status: 201,
    body: guardrailInput,
    reply,
    async handle({ runtime, actor, json }: Call): Promise<object> {
      const input = await json();
      return {
        guardrail: await runtime.write(actor, async (write) =>
          withBoundGroups(write, await createGuardrail(write, input)),
        ),
      };
    },
  },
  {
    method: 'GET',
    path: `${path}/:id`,
    tag,
    summary: 'Show a guardrail',
    status: 200,
    reply,
    handle: async ({ runtime, actor, param }: Call) => ({
      guardrail: await runtime.read(actor, async (read) =>
        withBoundGroups(read, await getGuardrail(read, param('id'))),
      ),
    }),
  },
  {
    method: 'PUT',
    path: `${path}/:id`,
    tag,
    summary: 'Replace a guardrail',
    status: 200,
    body: guardrailInput,
    reply,
    async handle({ runtime, actor, param, json }: Call): Promise<object> {
      const [target, input] = [{ id: param('id') }, await json()];
      return {
        guardrail: await runtime.write(actor, async (write) =>
          withBoundGroups(write, await replaceGuardrail(write, target, input)),
        ),
      };
    },
  },
  {
    method: 'DELETE',
    path: `${path}/:id`,
    tag,
    summary: 'Delete a guardrail',
    status: 204,
    handle: ({ runtime, actor, param }: Call) =>
      runtime.write(actor, (write) => deleteGuardrail(write, { id: param('id') })),
  },
];
