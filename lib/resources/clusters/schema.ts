import { z } from 'zod';

import { PORT_MODES, TARGET_TYPES } from '@/lib/balancers/settings';
import { owner } from '@/lib/model/schemas/standard';
import { flag, isStorable, text, upToFirstFault } from '@/lib/model/validate';

const MAX_NODES = 5000;
const MAX_BACKEND_GROUPS = 5;

const nodes = upToFirstFault(z.array(text).max(MAX_NODES)).describe('Interfaces, by id or name');
const groups = upToFirstFault(z.array(text).max(MAX_BACKEND_GROUPS));

export const flags = z.strictObject({
  enable_backend_security_group: flag.optional(),
  backend_security_groups: groups.optional().describe('By id or name; [] has one made'),
  default_backend_security_groups: groups
    .optional()
    .describe('Shorthand for the two above: [], ["disabled"], or the groups'),
  enable_manage_backend_security_group_rules: flag.optional(),
  backend_port_mode: z.enum(PORT_MODES).optional(),
  disable_restricted_sg_rules: flag.optional().describe('true selects the mode unrestricted'),
  backend_traffic_port_ranges: text.optional().describe('Ranges select the mode fixed'),
  default_target_type: z.enum(TARGET_TYPES).optional(),
});

export const clusterUpdate = flags.extend({
  description: text.optional(),
  nodes: nodes.optional(),
});

export const clusterCreate = clusterUpdate.extend({
  ...owner,
  name: z
    .string()
    .regex(/^[a-z\d][\w-]{0,99}$/i, 'must be up to 100 letters, digits, "-" and "_", as in prod-1'),
  network: text.describe('By id or name'),
  nodes,
});

export const named = z.object({ id: z.string(), name: z.string() });

export const clusterOutput = z.object({
  id: z.string(),
  project_id: z.string(),
  name: z.string(),
  description: z.string(),
  revision_number: z.int(),
  created_at: z.iso.datetime(),
  updated_at: z.iso.datetime(),
  network_id: z.string(),
  nodes: z.array(z.string()),
  enable_backend_security_group: z.boolean(),
  backend_security_groups: z.array(z.string()),
  enable_manage_backend_security_group_rules: z.boolean(),
  backend_port_mode: z.enum(PORT_MODES),
  disable_restricted_sg_rules: z.boolean(),
  backend_traffic_port_ranges: z.string(),
  default_target_type: z.enum(TARGET_TYPES),
});

/** What a balancer's row keeps of its plan, with every reference looked up. */
export const balancerPlan = z.object({
  type: z.enum(['alb', 'nlb']),
  manifests: z.array(z.string()),
  listeners: z.array(z.object({ protocol: z.enum(['tcp', 'udp']), port: z.int() })),
  sources: z.array(z.string()).describe('What its generated frontend group admits'),
  frontend_groups: z.array(z.string()),
  generated_frontend: z.boolean(),
  backend_groups: z.array(z.string()).describe('Empty when the backend rules are left to the user'),
});

export const balancerOutput = balancerPlan.extend({
  ...named.shape,
  cluster_id: z.string(),
  interface_id: z.string(),
  addresses: z.array(z.string()),
});

const fileName = z.string().max(4096).refine(isStorable, 'must not hold a NUL');

export const applyInput = z.strictObject({
  files: z
    .array(z.strictObject({ name: fileName, content: z.string() }))
    .min(1, 'must hold a file'),
  prune: flag.optional().describe('Remove what earlier applies stored and these files lack'),
});

const outcome = z.object({
  name: z.string(),
  result: z.enum(['created', 'updated', 'unchanged', 'removed']),
});

export const applyReport = z.object({
  manifests: z.array(outcome),
  balancers: z.array(outcome),
  backend_rules: z.object({ added: z.int(), removed: z.int() }),
  ignored: z.array(z.object({ manifest: z.string(), reason: z.string() })),
  notices: z.array(z.string()),
});

export type Flags = z.output<typeof flags>;
export type Named = z.output<typeof named>;
export type Cluster = z.output<typeof clusterOutput>;
export type StoredPlan = z.output<typeof balancerPlan>;
export type Balancer = z.output<typeof balancerOutput>;
export type Outcome = z.output<typeof outcome>;
export type ApplyReport = z.output<typeof applyReport>;
