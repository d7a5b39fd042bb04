// Operator rules as a plain bridge's agent gets them. Many ports share a rule set, and many rule
// sets an address list, so each is sent, stored and put into the switch once.
import { z } from 'zod';

import { parsePrefix } from '@/lib/policy/prefix';
import { remembered } from '@/lib/policy/remembered';

/** An agent says so when it connects and in its reports. One that does not would ignore the rules. */
export const OPERATOR_RULES = 'operator-rules';

const name = z.string().regex(/^[\w-]{1,100}$/);
const octet = z.int().min(0).max(255);
const port = z.int().min(1).max(65_535);
const prefix = z.string().max(60).refine(parsePrefix, 'must be an address or a prefix');

const orderedRule = z.strictObject({
  action: z.enum(['allow', 'deny', 'pass']),
  direction: z.enum(['ingress', 'egress']),
  family: z.literal([4, 6]),
  protocol: octet.nullable(),
  selector: z.discriminatedUnion('kind', [
    z.strictObject({ kind: z.literal('all') }),
    z.strictObject({
      kind: z.literal('ports'),
      ports: z.array(z.strictObject({ min: port, max: port })).readonly(),
    }),
    z.strictObject({ kind: z.literal('icmp'), type: octet, code: octet.nullable() }),
  ]),
  remote: z.union([z.strictObject({ prefix }), z.strictObject({ list: name })]),
});

/** Its name stays the same while its rules change, so that its ports' own flows need not. */
export const ruleSet = z.strictObject({ name, rules: z.array(orderedRule) });

/** A list is checked with every change to its host, so one that has passed is known again, and never copied. */
const arePrefixes = remembered((entries: unknown[]) => z.array(prefix).safeParse(entries).success);
const prefixes = z.custom<string[]>(
  (given) => Array.isArray(given) && arePrefixes(given),
  'must be addresses or prefixes',
);

export const addressList = z.strictObject({ name, prefixes });

export const operatorOrder = z.strictObject({
  ruleSet: name,
  /** Packets are judged one by one, and the replies to an `allow` are told by their headers. */
  isStateless: z.boolean(),
  /** It gets neither DHCP nor metadata. */
  isQuarantined: z.boolean(),
});

/** What a stream sends of them: only what differs from its last message. */
export const sharedChanges = z.object({
  ruleSets: z.array(ruleSet),
  lists: z.array(z.object({ name, added: z.array(z.string()), removed: z.array(z.string()) })),
  /** The names of the rule sets and lists that no port needs any longer. */
  unused: z.array(name),
});

export type OrderedRule = z.infer<typeof orderedRule>;
export type RuleSet = z.infer<typeof ruleSet>;
export type AddressList = z.infer<typeof addressList>;
export type OperatorOrder = z.infer<typeof operatorOrder>;
export type SharedChanges = z.infer<typeof sharedChanges>;

export interface Shared {
  ruleSets: RuleSet[];
  lists: AddressList[];
}

export const NOTHING_SHARED: Shared = { ruleSets: [], lists: [] };

export function listsNamedBy({ rules }: RuleSet): string[] {
  return [...new Set(rules.flatMap(({ remote }) => ('list' in remote ? remote.list : [])))];
}

/** What has not changed stays the same object, by which its flows are remembered. */
export function withChanges(held: Shared, { ruleSets, lists, unused }: SharedChanges): Shared {
  const replaced = new Set([...unused, ...[...ruleSets, ...lists].map((each) => each.name)]);
  const stays = (each: { name: string }): boolean => !replaced.has(each.name);
  const changed = lists.map(({ name, added, removed }) => {
    const gone = new Set(removed);
    const before = held.lists.find((each) => each.name === name)?.prefixes ?? [];
    return { name, prefixes: before.filter((each) => !gone.has(each)).concat(added) };
  });
  return {
    ruleSets: [...held.ruleSets.filter(stays), ...ruleSets],
    lists: [...held.lists.filter(stays), ...changed],
  };
}
