import { z } from 'zod';

import { text } from '../validate';
import { owner } from './standard';

export const SHAREABLE_KINDS = ['port_group', 'security_group', 'address_group'] as const;
export type ShareableKind = (typeof SHAREABLE_KINDS)[number];

/** What a share can be of: the groups above, which rules refer to, or a network. */
export const SHARED_KINDS = [...SHAREABLE_KINDS, 'network'] as const;
export type SharedKind = (typeof SHARED_KINDS)[number];

export const SHARE_ACTION = 'access_as_shared';

const target = {
  target_project: text.optional().describe("A project's id or name, or * for every project"),
  target_tenant: text.optional().describe('The older name of target_project'),
};

export const shareCreate = z.strictObject({
  ...owner,
  ...target,
  object_type: text.describe(SHARED_KINDS.join(', ')),
  object_id: text,
  action: text.describe(SHARE_ACTION),
});

export const shareUpdate = z.strictObject(target);

export const shareOutput = z.object({
  id: z.string(),
  project_id: z.string(),
  tenant_id: z.string(),
  object_type: z.enum(SHARED_KINDS),
  object_id: z.string(),
  action: z.literal(SHARE_ACTION),
  target_tenant: z.string(),
  target_project: z
    .string()
    .optional()
    .describe('Left out, as Neutron does, when the share was written with target_tenant alone'),
});

export type Share = z.infer<typeof shareOutput>;
