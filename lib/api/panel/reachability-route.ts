import { z } from 'zod';

import { fieldError } from '@/lib/model/errors';
import { toEntry } from '@/lib/model/schemas/port-group-entries';
import { text, validate } from '@/lib/model/validate';
import { sentenceText } from '@/lib/policy/describe-rule';
import type { ServiceSummary } from '@/lib/policy/describe-services';
import { familyOf } from '@/lib/policy/rule';
import { type CellRule, type Reachability, viewReachability } from '@/lib/views/reachability';

import type { Route } from '../route';
import { singleValues } from './single-values';

const asked = z.strictObject({
  ethertype: z.enum(['IPv4', 'IPv6']).default('IPv4'),
  q: text.default(''),
  from: text.optional(),
  to: text.optional(),
});

const services = z
  .object({
    text: z.string(),
    inverted: z.boolean().describe('True: everything except the protocols listed'),
    protocols: z.array(
      z.object({
        protocol: z.int(),
        text: z.string(),
        ports: z.array(z.object({ port_range_min: z.int(), port_range_max: z.int() })).optional(),
      }),
    ),
  })
  .nullable();

const rules = z.array(
  z.object({
    id: z.string(),
    security_group_id: z
      .string()
      .nullable()
      .describe("Null for an operator's rule, or a quarantine's"),
    operator_policy_id: z.string().optional(),
    overridden: z.boolean().describe('Operator rules let nothing of it pass between the two sides'),
    text: z.string(),
    matched: z.boolean().describe('The other side lets some of the same traffic pass'),
  }),
);

const reply = z.object({
  parties: z.array(
    z.object({
      id: z.string(),
      kind: z.enum(['internet', 'unfiltered', 'ungrouped', 'security_group']),
      name: z.string(),
      member_count: z.int(),
      stateless: z.boolean(),
    }),
  ),
  cells: z
    .array(
      z.object({
        from: z.string(),
        to: z.string(),
        all: services.describe('Passes from every sender to every receiver'),
        some: services.describe('Passes besides, for some of them only'),
      }),
    )
    .describe('Only the cells in which something passes'),
  rules: z
    .object({ egress: rules, ingress: rules })
    .optional()
    .describe('Behind the cell asked about'),
});

function servicesToWire(summary: ServiceSummary | null): z.infer<typeof services> {
  if (!summary) return null;
  const protocols = summary.protocols.map((share) => ({
    ...share,
    ports: share.ports?.map(toEntry),
  }));
  return { ...summary, protocols };
}

function ruleToWire(rule: CellRule): z.infer<typeof rules>[number] {
  const { id, groupId, holder, sentence, isMatched, isOverridden } = rule;
  return {
    id,
    security_group_id: holder === 'security_group' ? groupId : null,
    operator_policy_id: holder === 'operator_policy' ? groupId : undefined,
    text: sentenceText(sentence),
    matched: isMatched,
    overridden: isOverridden,
  };
}

function toWire({ parties, cells, selection }: Reachability): z.infer<typeof reply> {
  return {
    parties: parties.map(({ id, kind, name, memberCount, stateless }) => ({
      id,
      kind,
      name,
      member_count: memberCount,
      stateless,
    })),
    cells: parties.flatMap((from, row) =>
      parties.flatMap((to, column) => {
        const cell = cells[row]?.[column];
        if (!cell?.all && !cell?.some) return [];
        return {
          from: from.id,
          to: to.id,
          all: servicesToWire(cell.all),
          some: servicesToWire(cell.some),
        };
      }),
    ),
    rules: selection && {
      egress: selection.egress.map(ruleToWire),
      ingress: selection.ingress.map(ruleToWire),
    },
  };
}

export const reachabilityRoute: Route = {
  method: 'GET',
  path: '/api/v1/reachability',
  tag: 'Coverage',
  summary: "What each group's members can send to each other's, counting egress and ingress",
  status: 200,
  query: {
    ethertype: 'IPv4 (the default) or IPv6',
    q: 'Only the groups whose names hold one of these comma-separated texts',
    from: 'With to: the id of a party, to get the rules behind that cell',
    to: 'With from: the id of a party',
  },
  reply,
  async handle({ runtime, actor, query }) {
    const { ethertype, ...rest } = validate(asked, singleValues(query));
    const view = await runtime.read(actor, (read) =>
      viewReachability(read, { ...rest, family: familyOf(ethertype) }),
    );
    if (!view.selection && (rest.from ?? rest.to) !== undefined) {
      const field = view.parties.some(({ id }) => id === rest.from) ? 'to' : 'from';
      throw fieldError('HTTPNotFound', field, `${field} must be the id of a party in the matrix.`);
    }
    return toWire(view);
  },
};
