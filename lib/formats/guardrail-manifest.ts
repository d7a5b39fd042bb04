import { z } from 'zod';

import { ACTIONS } from '@/lib/policy/guardrails/guardrail';
import { parseRemotes, parseServices } from '@/lib/policy/guardrails/terms';

import { API_VERSION, text } from './policy-manifests/schema';

export const GUARDRAIL_KIND = 'Guardrail';

const item = z.union([z.string().max(10_000), z.int()]);
const items = z.union([item, z.array(item)]);

/** One item or a list of them, given back in the form that is stored. */
function listOf(
  parse: typeof parseRemotes | typeof parseServices,
): z.ZodType<string[], z.input<typeof items>> {
  return items.transform((given, context) => {
    const parsed = parse([given].flat().join());
    if (parsed.ok) return parsed.value.map((term) => term.text);
    context.addIssue({ code: 'custom', message: parsed.message.replace(/\.$/, '') });
    return z.NEVER;
  });
}

export const guardrailName = text.trim().min(1, 'must not be empty');
export const remoteList = listOf(parseRemotes).describe('internet, anywhere, or prefixes');
export const serviceList = listOf(parseServices).describe(
  'Such as tcp/22, udp/500-600, ssh, icmp, icmp/8, gre or any',
);

export const guardrailManifest = z.strictObject({
  apiVersion: z.literal(API_VERSION),
  kind: z.literal(GUARDRAIL_KIND),
  metadata: z.strictObject({ name: guardrailName, description: text.default('') }),
  spec: z
    .strictObject({
      project: text.describe("The name or id of the project that it binds, or '*' for all"),
      securityGroup: text
        .min(1, 'must not be empty')
        .optional()
        .describe('Binds only the members of groups with this name'),
      direction: z.enum(['ingress', 'egress']).default('ingress'),
      remote: remoteList,
      never: serviceList.optional(),
      only: serviceList.optional(),
      action: z.enum(ACTIONS),
    })
    .refine(({ never, only }) => !never !== !only, 'needs one of never and only'),
});
