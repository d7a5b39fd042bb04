import { type ChassisOrders, writeList } from '@/lib/formats/chassis-protocol';
import { remembered, rememberedPair } from '@/lib/policy/remembered';

import type { CompiledPort } from './load';
import type { AddressList } from './operator-rules';

/** What the ports of some orders name, and so what the agent holds once it has them. */
export interface Contents {
  policies: Map<string, NonNullable<CompiledPort['admitted']>>;
  operatorPolicies: Map<string, CompiledPort['above'][number]['rules']>;
  lists: Map<string, AddressList>;
}

/** Where two ports were compiled from different states of a list, the later port's counts. */
export function contentsOf(ports: readonly CompiledPort[]): Contents {
  const contents: Contents = { policies: new Map(), operatorPolicies: new Map(), lists: new Map() };
  for (const { port, admitted } of ports) {
    if (port.policy !== null && admitted) contents.policies.set(port.policy, admitted);
  }
  const lastFirst = new Set(ports.flatMap(({ above }) => above).reverse());
  for (const { digest, rules, lists } of [...lastFirst].reverse()) {
    contents.operatorPolicies.set(digest, rules);
    for (const [name, list] of lists) contents.lists.set(name, list);
  }
  return contents;
}

// Every agent is sent the same, so it is worked out once.
const whole = remembered(({ edges }: AddressList) => writeList(edges));
const change = rememberedPair((from: AddressList, to: AddressList) =>
  writeList(to.edges, from.edges),
);

/** What an agent that holds `held` lacks of `wanted`. */
export function writeContents(
  wanted: Contents,
  held: Contents | undefined,
): Required<Pick<ChassisOrders, keyof Contents>> {
  const lists = [...wanted.lists].flatMap(([name, list]) => {
    const had = held?.lists.get(name);
    return had?.digest === list.digest ? [] : [[name, had ? change(had, list) : whole(list)]];
  });
  return {
    policies: missing(wanted.policies, held?.policies),
    operatorPolicies: missing(wanted.operatorPolicies, held?.operatorPolicies),
    lists: Object.fromEntries(lists),
  };
}

function missing<Value>(
  wanted: Map<string, Value>,
  held: Map<string, Value> | undefined,
): Record<string, Value> {
  return Object.fromEntries([...wanted].filter(([key]) => !held?.has(key)));
}
