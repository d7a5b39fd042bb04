import { z } from 'zod';

import { text } from '../validate';
import { owner, standardOutput, tagList } from './standard';

const direction = z.enum(['ingress', 'egress']);
const numeric = z.union([z.number(), z.string()]).nullish();

const NEEDS_ZONE = 'must be a date and time with its zone, such as 2031-05-17T09:30:00Z';

// A time without a zone is refused: a guess could leave the rule open for hours longer than meant.
const futureTime = z.iso
  .datetime({ offset: true, error: NEEDS_ZONE })
  .transform((time) => new Date(time))
  .refine((time) => time.getUTCFullYear() <= 9999, 'must be before the year 10000')
  .refine((time) => time.getTime() > Date.now(), {
    error: () => `is in the past; the server's time is ${new Date().toISOString()}`,
  });

// Only shapes are checked here. `normalizeRule` judges the values, with Neutron's error types.
export const ruleMeaning = {
  ethertype: text.nullish().describe('IPv4 (the default) or IPv6'),
  protocol: numeric.describe('A name or a number; null is every protocol'),
  port_range_min: numeric.describe('The first port, or the ICMP type'),
  port_range_max: numeric.describe('The last port, or the ICMP code'),
  port_group_id: text.nullish().describe('In place of a port range; needs tcp, udp or sctp'),
  remote_ip_prefix: text.nullish(),
  remote_group_id: text.nullish(),
  remote_address_group_id: text.nullish(),
  description: text.optional(),
  expires_at: futureTime.nullish().describe('When the rule is removed; null for never'),
};

export const ruleCreate = z.strictObject({
  ...owner,
  ...ruleMeaning,
  security_group_id: text,
  direction,
  tags: tagList.optional(),
});

export const ruleUpdate = z.strictObject({ ...ruleMeaning, direction: direction.optional() });

export const ruleOutput = standardOutput.extend({
  security_group_id: z.string(),
  direction,
  ethertype: z.enum(['IPv4', 'IPv6']),
  protocol: z.string().nullable(),
  port_range_min: z.int().nullable(),
  port_range_max: z.int().nullable(),
  port_group_id: z.string().nullable(),
  remote_ip_prefix: z.string().nullable(),
  normalized_cidr: z.string().nullable().describe('remote_ip_prefix with its host bits cleared'),
  remote_group_id: z.string().nullable(),
  remote_address_group_id: z.string().nullable(),
  expires_at: z.iso.datetime().nullable(),
});

export type SecurityGroupRule = z.infer<typeof ruleOutput>;
