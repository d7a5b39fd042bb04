import { z } from 'zod';

import { isPort } from '@/lib/policy/port-set';
import { networkOf, parsePrefix } from '@/lib/policy/prefix';
import { protocolNumber } from '@/lib/policy/protocol';
import { serviceNamed } from '@/lib/policy/service-names';
import { SHAPES, VERDICTS } from '@/lib/policy/traffic/conversation';

import { text, uuid } from '../validate';

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const isoTime = z.union([z.iso.datetime({ offset: true }), z.iso.date()]);

/** Text that must be read as something, or is refused with `hint`. */
function readAs<Value>(read: (given: string) => Value | undefined, hint: string) {
  return text.transform((given, context) => {
    const value = read(given.trim());
    if (value === undefined) context.addIssue({ code: 'custom', message: `must be ${hint}` });
    return value as Value;
  });
}

function readSince(given: string): Date | undefined {
  const [, count, unit = ''] = /^(\d{1,6})([smhd])$/.exec(given) ?? [];
  if (count) return new Date(Math.max(0, Date.now() - Number(count) * (UNIT_MS[unit] ?? 0)));
  // In a URL, an unescaped plus becomes a space.
  const time = given.replace(/ (?=\d\d:\d\d$)/, '+');
  return isoTime.safeParse(time).success ? new Date(Math.max(0, Date.parse(time))) : undefined;
}

function readPort(given: string): number | undefined {
  const port = /^\d+$/.test(given) ? Number(given) : serviceNamed(given)?.port;
  return port !== undefined && isPort(port) ? port : undefined;
}

export const MOST_ROWS = 10_000;

export const trafficQuery = z.strictObject({
  interface_id: uuid.optional(),
  security_group_id: uuid.optional(),
  verdict: z.enum(VERDICTS).optional(),
  direction: z.enum(['ingress', 'egress']).optional(),
  protocol: readAs(
    (given) => protocolNumber(given.toLowerCase()),
    'a name such as tcp, or a number up to 255',
  ).optional(),
  port: readAs(readPort, 'a number from 1 to 65535, or a name such as ssh').optional(),
  remote_ip: readAs((given) => {
    const prefix = parsePrefix(given);
    return prefix && networkOf(prefix);
  }, 'an address or a prefix').optional(),
  since: readAs(
    readSince,
    'a time such as 2026-12-31T09:00:00Z, or an age such as 15m, 24h or 7d',
  ).optional(),
  limit: z.coerce.number().int().min(1).max(MOST_ROWS).default(1000),
});

export const conversationOutput = z.object({
  interface_id: z.string(),
  interface_name: z.string(),
  direction: z.enum(['ingress', 'egress']),
  protocol: z.string().nullable().describe('A name, or else a number. Null for the shape "other"'),
  remote_ip: z
    .string()
    .describe('For the shapes "many_peers" and "other", a prefix that holds them all'),
  remote_interface: z
    .object({ id: z.string(), name: z.string() })
    .nullable()
    .describe('The one that has that address now'),
  port: z.int().nullable().describe('The destination port, where there is just one'),
  icmp_type: z.int().optional(),
  icmp_code: z.int().optional(),
  shape: z.enum(SHAPES).describe('Other than "single", the row stands for many ports or peers'),
  service: z.string().describe('In words, as in "TCP 5432" or "a scan of TCP 1-65535"'),
  verdict: z.enum(VERDICTS),
  is_answered: z.boolean(),
  connections: z.number().describe('Those that began in the period. 0 if only older ones went on'),
  first_seen: z.iso.datetime(),
  last_seen: z.iso.datetime(),
  rule_ids: z
    .array(z.string())
    .describe(
      'The rules that admitted its last connection, or the operator rule that dropped it; at most 20',
    ),
  decided_by: z
    .discriminatedUnion('kind', [
      z.object({ kind: z.literal('operator_policy'), id: z.string(), name: z.string() }),
      z.object({ kind: z.literal('quarantine') }),
    ])
    .nullable()
    .describe(
      'What decided its last connection above the security groups. Null once that rule is gone',
    ),
});

export const gapOutput = z.object({
  interface_id: z.string(),
  interface_name: z.string(),
  kind: z.enum(['lost', 'not_watched']),
  from: z.iso.datetime(),
  to: z.iso.datetime(),
  missing: z
    .enum(['all', 'allowed', 'dropped'])
    .optional()
    .describe('Which connections were not watched'),
  count: z.number().optional().describe('How many packets or connections were lost'),
  is_counted: z.boolean().optional().describe('False if more may have been lost'),
});

export const trafficOutput = z.object({
  traffic: z.array(conversationOutput).describe('The most recent first'),
  next_cursor: z.string().nullable(),
  gaps: z.array(gapOutput).describe('Outside these, no row means no traffic'),
  has_more_gaps: z.boolean().describe('Ask for a group or an interface to see them'),
});

const replayed = conversationOutput.extend({
  is_live: z.boolean().describe('Seen in the last ten minutes'),
  text: z.string(),
});

export const replayOutput = z.object({
  breaks: z.array(replayed).describe('The most recent of what passes now, and would not'),
  lets_through: z.array(replayed).describe('The most recent of what was dropped, and would pass'),
  break_count: z.int(),
  let_through_count: z.int(),
  is_partial: z.boolean().describe('There was too much traffic to try it all'),
  unwatched: z.int().describe('How many of the interfaces that it reaches are not being watched'),
  caveats: z.array(z.string()).describe('Why more may break than is listed'),
});

const talker = z.object({
  key: z.string(),
  kind: z.enum(['groups', 'private', 'internet']),
  name: z.string().describe("An interface's groups together, or a kind of address"),
});

export const trafficMapOutput = z.object({
  links: z
    .array(
      z.object({
        from: talker,
        to: talker,
        verdict: z.enum(VERDICTS),
        connections: z.number(),
        services: z.array(z.string()),
      }),
    )
    .describe('The busiest first. A connection that both of its ends recorded counts once'),
  is_partial: z.boolean().describe('It is drawn from the most recent traffic only'),
});

export const groupUseOutput = z.object({
  rules: z.array(
    z.object({
      rule_id: z.string(),
      text: z.string(),
      connections: z.number(),
      alone: z.number().describe('Those that no other rule admitted'),
      last_used: z.iso.datetime().nullable().describe('Null if no use was ever recorded'),
    }),
  ),
  watched: z
    .number()
    .describe(
      "The share of the last 30 days in which its least watched member's allowed traffic was seen",
    ),
});

export type TrafficMap = z.infer<typeof trafficMapOutput>;
export type GroupUse = z.infer<typeof groupUseOutput>;
export type TrafficQuery = z.infer<typeof trafficQuery>;
export type ShownConversation = z.infer<typeof conversationOutput>;
export type Gap = z.infer<typeof gapOutput>;
export type Traffic = z.infer<typeof trafficOutput>;
export type Replay = z.infer<typeof replayOutput>;
