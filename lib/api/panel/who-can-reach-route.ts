import { z } from 'zod';

import { fieldError } from '@/lib/model/errors';
import { toEntry } from '@/lib/model/schemas/port-group-entries';
import { validate } from '@/lib/model/validate';
import { sentenceText } from '@/lib/policy/describe-rule';
import { readQuestion } from '@/lib/policy/who-can-reach';
import { type Answer, whoCanReach } from '@/lib/views/who-can-reach';

import type { Route } from '../route';
import { singleValues } from './single-values';

/** Each rule repeats the ranges of its port group. */
const MOST_RANGES = 100_000;

const asked = z.strictObject({
  ports: z.string(),
  protocol: z.string().default(''),
  source: z.string().default(''),
});

const rule = z.object({
  id: z.string(),
  security_group_id: z
    .string()
    .nullable()
    .describe("Null for an operator's rule, a quarantine's, or where none is needed"),
  operator_policy_id: z.string().optional(),
  policy_sets: z
    .array(z.int())
    .describe(
      "It holds for the interfaces with such a policy_set; a group's rule, for its members among them",
    ),
  limits: z.string().optional().describe('The addresses that operator rules keep out, in words'),
  text: z.string(),
  ethertype: z.enum(['IPv4', 'IPv6']),
  protocols: z.array(z.string()),
  ports: z
    .array(z.object({ port_range_min: z.int(), port_range_max: z.int() }))
    .describe('Of those asked about'),
  source_match: z
    .enum(['all', 'part', 'unknown'])
    .describe('How much of the source asked about it admits'),
});

const reply = z.object({
  sources: z.array(
    z.object({
      kind: z.enum(['anywhere', 'prefix', 'group', 'address-group', 'hidden']),
      prefix: z.string().optional(),
      id: z.string().optional(),
      name: z.string().nullable(),
      exposure: z.enum(['public', 'private', 'group']),
      rules: z.array(rule),
    }),
  ),
  interfaces: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      port_security_enabled: z.boolean().describe('False, also in monitor mode: it needs no rule'),
      open_to_all: z
        .boolean()
        .describe('It needs no rule, and no operator rule denies any of what was asked about'),
      policy_set: z.int(),
      security_group_ids: z.array(z.string()).describe('Its groups that have a rule under sources'),
    }),
  ),
});

function toWire({ sources, interfaces }: Answer): z.infer<typeof reply> {
  return {
    sources: sources.map(({ source, sourceName, exposure, ways }) => ({
      ...(source ?? { kind: 'hidden' }),
      name: sourceName,
      exposure,
      rules: ways.map((way) => ({
        id: way.ruleId,
        security_group_id: way.holder === 'security_group' ? way.group.id : null,
        operator_policy_id: way.holder === 'operator_policy' ? way.group.id : undefined,
        policy_sets: way.policySets,
        limits: way.limits || undefined,
        text: sentenceText(way.sentence),
        ethertype: `IPv${way.family}` as const,
        protocols: [...way.protocols],
        ports: way.ports.map(toEntry),
        source_match: way.sourceMatch,
      })),
    })),
    interfaces: interfaces.map(({ id, name, portSecurity, isOpenToAll, policySet, groupIds }) => ({
      id,
      name,
      port_security_enabled: portSecurity,
      open_to_all: isOpenToAll,
      policy_set: policySet,
      security_group_ids: groupIds,
    })),
  };
}

export const whoCanReachRoute: Route = {
  method: 'GET',
  path: '/api/v1/who-can-reach',
  tag: 'Coverage',
  summary: 'Find the sources that ingress rules admit to some ports, and on which interfaces',
  status: 200,
  query: {
    ports: 'Required: a port, a range, a list or a service name',
    protocol: 'tcp, udp or sctp; all three when left out',
    source: 'Only what this address or prefix can reach',
  },
  reply,
  async handle({ runtime, actor, query }) {
    const { question, problem } = readQuestion(validate(asked, singleValues(query)));
    if (problem) throw fieldError('HTTPBadRequest', problem.field, problem.message);
    const answer = await runtime.read(actor, (read) => whoCanReach(read, question));
    const ranges = answer.sources
      .flatMap(({ ways }) => ways)
      .reduce((sum, { ports }) => sum + ports.length, 0);
    if (ranges > MOST_RANGES) {
      throw fieldError(
        'LimitExceeded',
        'ports',
        `The answer would list ${ranges} ranges, and the limit is ${MOST_RANGES}. Ask about fewer ports, or one source.`,
      );
    }
    return toWire(answer);
  },
};
