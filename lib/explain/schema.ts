import { z } from 'zod';

import { text } from '@/lib/model/validate';
import { DIFFERENCES } from '@/lib/policy/explain/compare';
import { type Reason, VERDICTS } from '@/lib/policy/explain/judge';

const nameOrNumber = z.union([text, z.number()]);
const direction = z.enum(['ingress', 'egress']);
const ethertype = z.enum(['IPv4', 'IPv6']);
const verdict = z.enum(['allow', 'drop', 'unknown']);

export const questionInput = z.strictObject({
  port_id: text.describe('The interface'),
  direction: direction.describe('ingress is towards the interface'),
  protocol: nameOrNumber,
  remote_ip: text.nullish().describe('The far end, as an address'),
  remote_port_id: text
    .nullish()
    .describe('The far end, as an interface. Both ends are then judged'),
  ethertype: ethertype
    .nullish()
    .describe('Between two interfaces. IPv4 if both have it, else IPv6'),
  port: nameOrNumber.nullish().describe('The destination port, for TCP, UDP and SCTP'),
  icmp_type: nameOrNumber.nullish().describe('echo-request unless given'),
  icmp_code: nameOrNumber.nullish().describe('0 unless given'),
  trace: z.boolean().default(true).describe('Whether to ask the switch too'),
});
export type Question = z.output<typeof questionInput>;

const rule = z.object({
  id: z.string(),
  security_group_id: z.string().nullable().describe("Null for an operator's rule"),
  security_group_name: z.string().nullable(),
  operator_policy_id: z.string().optional(),
  operator_policy_name: z.string().optional(),
  text: z.string(),
});

const suggestedRule = z
  .object({
    direction,
    ethertype,
    protocol: z.string().nullable(),
    port_range_min: z.int().nullable(),
    port_range_max: z.int().nullable(),
    remote_ip_prefix: z.string().nullable(),
  })
  .nullable()
  .describe('With a security_group_id, the body of the narrowest rule that would allow it');

const switchAnswer = z.object({
  verdict: z.enum(['allow', 'drop']).nullable(),
  agreement: z.enum(['agrees', 'disagrees', 'not_enforced_yet', 'unavailable']),
  message: z.string(),
  trace: z.string().optional().describe("The tool's own output, for operators only"),
});
export type SwitchAnswer = z.output<typeof switchAnswer>;

const check = z.object({
  port_id: z.string(),
  port_name: z.string(),
  direction,
  remote_ip: z.string(),
  verdict,
  reason: z.enum(Object.keys(VERDICTS) as Reason[]),
  message: z.string(),
  rules: z.array(rule),
  passed_by: rule.nullable().describe("The operator's pass that left it to the security groups"),
  overridden_rules: z.array(rule).describe("Those that would allow it, but for an operator's deny"),
  nearest_misses: z.array(
    rule.extend({ differences: z.array(z.enum(DIFFERENCES)), message: z.string() }),
  ),
  suggested_rule: suggestedRule,
  replies: z
    .object({
      verdict: z.enum(['allow', 'partly', 'drop', 'unknown']),
      message: z.string(),
      suggested_rule: suggestedRule,
    })
    .nullable()
    .describe('Only where stateless groups make replies need a rule'),
  caveats: z.array(z.string()),
  switch: switchAnswer.nullable(),
});
export type CheckReply = z.output<typeof check>;

export const explainReply = z.object({
  verdict: verdict.describe(
    'Of the first packet. allow only if every check allows it; unknown if that depends on addresses in another project',
  ),
  rule_ids: z.array(z.string()).describe('The rules that allow it. Empty unless it is allowed'),
  summary: z.string(),
  checks: z.array(check).describe("One for each interface: the sender's first"),
});
export type ExplainReply = z.output<typeof explainReply>;
