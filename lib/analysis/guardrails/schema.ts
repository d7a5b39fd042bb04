import { z } from 'zod';

import { guardrailName, remoteList, serviceList } from '@/lib/formats/guardrail-manifest';
import { text } from '@/lib/model/validate';
import { ACTIONS, MODES } from '@/lib/policy/guardrails/guardrail';

const direction = z.enum(['ingress', 'egress']);

export const guardrailInput = z.strictObject({
  name: guardrailName,
  description: text.default(''),
  project_id: text.nullable().describe('Null for every project'),
  security_group: text
    .min(1, 'must not be empty')
    .nullable()
    .default(null)
    .describe("A group's name; null for every interface"),
  direction: direction.default('ingress'),
  remote: remoteList,
  mode: z.enum(MODES).describe('Never these services, or only these'),
  services: serviceList,
  action: z.enum(ACTIONS),
});

export const guardrailOutput = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string(),
  project_id: z.string().nullable(),
  security_group: z.string().nullable(),
  direction,
  remote: z.array(z.string()),
  mode: z.enum(MODES),
  services: z.array(z.string()),
  action: z.enum(ACTIONS),
  revision_number: z.int(),
  text: z.string().describe('What it states, as a sentence'),
});

export const scopedGuardrailOutput = guardrailOutput.extend({
  bound_groups: z
    .array(z.object({ id: z.string(), name: z.string() }))
    .nullable()
    .describe(
      'The groups that have or had its name, if you may see them; null for every interface',
    ),
});

export type GuardrailFields = z.output<typeof guardrailInput>;
export type ShownGuardrail = z.output<typeof guardrailOutput>;
export type ScopedGuardrail = z.output<typeof scopedGuardrailOutput>;
