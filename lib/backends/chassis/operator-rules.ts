import type { ObjectKey } from '@/lib/compile/object-key';
import type { SentOperatorRule } from '@/lib/formats/chassis-protocol';
import { sourcesOf } from '@/lib/model/affected-by';
import { type Filter, ruleBlock } from '@/lib/policy/filter';
import { remembered } from '@/lib/policy/remembered';
import type { OperatorRule } from '@/lib/policy/rule';
import type { AddressSet } from '@/lib/policy/sets/address-set';

import { digestOf } from '../agent/version';

export interface AddressList {
  digest: string;
  edges: AddressSet;
}

/** One operator policy, or a quarantine, as an agent is told of it. */
export interface CompiledRules {
  /** Of `rules`, which a change to a list leaves as they are. */
  digest: string;
  /** Of the lists too. */
  version: string;
  rules: SentOperatorRule[];
  lists: ReadonlyMap<string, AddressList>;
  reads: ObjectKey[];
}

const listOf = remembered((edges: AddressSet): AddressList => ({
  digest: digestOf([edges.join()]),
  edges,
}));

export function compileRules(
  given: readonly OperatorRule[],
  remotes: Filter['addresses'],
): CompiledRules {
  const lists = new Map<string, AddressList>();
  const rules = given.map((rule): SentOperatorRule => {
    const { action, direction, family, remote } = rule;
    const { addresses, services } = ruleBlock(rule, remotes);
    const name = 'id' in remote ? `${remote.id}/${family}` : undefined;
    if (name) lists.set(name, listOf(addresses));
    return { action, direction, addresses: name ?? addresses.map(String), services: [...services] };
  });
  const digest = digestOf(rules);
  const version = digestOf([digest, ...[...lists.values()].map((list) => list.digest)]);
  return { digest, version, rules, lists, reads: [...new Set(given.flatMap(sourcesOf))] };
}
