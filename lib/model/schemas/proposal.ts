import { z } from 'zod';
import { OMISSIONS } from '@/lib/policy/traffic/propose';
import { portGroupOutput } from './port-groups';

/** A proposal that needs more gives its busiest rules, and the rest once those are applied. */
export const MOST_PROPOSED = 200;

const ruleFields = z.strictObject({
  direction: z.enum(['ingress', 'egress']),
  ethertype: z.enum(['IPv4', 'IPv6']),
  protocol: z.string().nullable(),
  port_range_min: z.int().nullable(),
  port_range_max: z.int().nullable(),
  port_group_id: z.string().nullable().describe('An id, or the name of one of port_groups'),
  remote_ip_prefix: z.string().nullable(),
  remote_group_id: z.string().nullable(),
  remote_address_group_id: z.string().nullable(),
});

const portGroups = z
  .array(z.strictObject({ name: z.string(), ports: portGroupOutput.shape.ports }))
  .max(MOST_PROPOSED);

export const proposalAdditions = z.strictObject({
  port_groups: portGroups,
  rules: z.array(ruleFields).min(1).max(MOST_PROPOSED),
});

export const proposalOutput = z.object({
  port_groups: portGroups.describe('Those that it would create'),
  rules: z.array(
    z.object({
      fields: ruleFields,
      text: z.string(),
      connections: z.number(),
      interfaces: z
        .int()
        .describe('The members that had such traffic. The rule holds for every member'),
    }),
  ),
  beyond: z
    .array(z.string())
    .describe('All that it opens besides the peers and ports that were seen'),
  left_out: z
    .array(
      z.object({
        reason: z.enum(Object.keys(OMISSIONS) as (keyof typeof OMISSIONS)[]),
        text: z.string(),
      }),
    )
    .describe('The most recent'),
  left_out_count: z.int(),
  members: z.int(),
  is_partial: z
    .boolean()
    .describe('There was too much to take in at once. Apply it, and ask again'),
});

export type ShownProposal = z.infer<typeof proposalOutput>;
export type ProposalAdditions = z.infer<typeof proposalAdditions>;
