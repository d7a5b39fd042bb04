import type { OrderedRule } from '@/lib/formats/operator-protocol';
import { formatPrefix, networkOf, type Prefix } from '@/lib/policy/prefix';
import { remembered } from '@/lib/policy/remembered';
import type { OperatorRule } from '@/lib/policy/rule';
import { wholeFamily } from '@/lib/policy/sets/address-set';

/** What an agent is given of an operator rule. `nameOf` stands in for a group's id. */
export function toOrderedRule(
  { action, direction, family, protocol, selector, remote }: OperatorRule,
  nameOf: (id: string) => string,
): OrderedRule {
  return {
    action,
    direction,
    family,
    protocol,
    selector: selector.kind === 'ports' ? { kind: 'ports', ports: selector.ports } : selector,
    remote:
      'id' in remote
        ? { list: nameOf(remote.id) }
        : { prefix: formatPrefix(remote.kind === 'prefix' ? remote.prefix : wholeFamily(family)) },
  };
}

/** Not merged, so that one changed entry changes no other. */
export const entriesOfList = remembered((prefixes: readonly Prefix[]): string[] =>
  [...new Set(prefixes.map((prefix) => formatPrefix(networkOf(prefix))))].sort(),
);
