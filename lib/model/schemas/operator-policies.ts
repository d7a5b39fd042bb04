import { z } from 'zod';

import { text, upToFirstFault } from '../validate';
import { ruleMeaning, ruleOutput } from './rules';

export const LAST_PRIORITY = 1_000_000;

const action = z
  .enum(['allow', 'deny', 'pass'])
  .describe('allow and deny are final; pass leaves it to the security groups');
const direction = z.enum(['ingress', 'egress']);

const operatorRuleInput = z.strictObject({
  id: text.optional().describe('Ignored: a rule that stays the same keeps its id'),
  action,
  direction,
  ...ruleMeaning,
});

export const operatorPolicyInput = z.strictObject({
  name: text.trim().min(1, 'must not be empty'),
  description: text.default(''),
  priority: z
    .int()
    .min(0, `runs from 0 to ${LAST_PRIORITY}`)
    .max(LAST_PRIORITY, `runs from 0 to ${LAST_PRIORITY}`)
    .describe('The lowest is tried first. No two policies may have the same'),
  project_id: text.nullable().describe('Null for every project'),
  security_group: text
    .min(1, 'must not be empty')
    .nullable()
    .default(null)
    .describe("A group's name; null for every interface"),
  rules: upToFirstFault(z.array(operatorRuleInput)).describe(
    'In the order in which they are tried',
  ),
});

export const operatorRuleOutput = ruleOutput
  .pick({
    id: true,
    direction: true,
    ethertype: true,
    protocol: true,
    port_range_min: true,
    port_range_max: true,
    port_group_id: true,
    remote_ip_prefix: true,
    remote_group_id: true,
    remote_address_group_id: true,
    description: true,
    expires_at: true,
  })
  .extend({ action });

export const operatorPolicyOutput = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string(),
  priority: z.int(),
  project_id: z.string().nullable(),
  security_group: z.string().nullable(),
  rules: z.array(operatorRuleOutput),
  revision_number: z.int(),
  created_at: z.iso.datetime(),
  updated_at: z.iso.datetime(),
});

export const policyOrder = z.strictObject({
  ids: upToFirstFault(z.array(text)).describe('Every policy, the first to be tried first'),
});

export type OperatorPolicyFields = z.output<typeof operatorPolicyInput>;
export type ShownOperatorRule = z.output<typeof operatorRuleOutput>;
export type ShownOperatorPolicy = z.output<typeof operatorPolicyOutput>;
