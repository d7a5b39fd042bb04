import { z } from 'zod';

import { uuid, validate } from '@/lib/model/validate';
import { ruleForm } from '@/lib/resources/rules/save-from-editor';
import { viewDraftOverrides } from '@/lib/views/draft-overrides';

import type { Route } from '../route';
import { singleValues } from './single-values';

function parsed(text: unknown): unknown {
  try {
    return JSON.parse(String(text));
  } catch {
    return text;
  }
}

const asked = z.strictObject({ security_group_id: uuid, form: z.preprocess(parsed, ruleForm) });

const reply = z.object({
  overriding: z
    .object({
      extent: z.enum(['denied', 'granted', 'partly']),
      notes: z.array(
        z.object({ policy: z.object({ id: z.string(), name: z.string() }), text: z.string() }),
      ),
      moreNotes: z.int(),
    })
    .nullable(),
});

export const overridesRoute: Route = {
  method: 'GET',
  path: '/api/v1/overrides',
  tag: 'Panel',
  summary: "Say what operator policies would take from the rule in the panel's editor",
  status: 200,
  query: { security_group_id: 'Required', form: "Required: the editor's fields, as JSON" },
  reply,
  async handle({ runtime, actor, query }) {
    const { security_group_id: id, form } = validate(asked, singleValues(query));
    const overriding = await runtime.read(actor, (read) => viewDraftOverrides(read, id, form));
    return { overriding: overriding ?? null };
  },
};
