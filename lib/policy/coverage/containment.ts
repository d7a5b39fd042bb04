import type { AddressSet } from '../sets/address-set';
import { comparePoints, countUpTo, holdsAll } from '../sets/edges';

interface Addressed {
  readonly addresses: AddressSet;
  readonly isPrefix: boolean;
}

/** Gives a function that finds the other items holding every address of one item. Prefixes form a tree, so only groups are tried one by one. */
export function indexByAddress<Item extends Addressed>(
  items: readonly Item[],
): (item: Item) => Item[] {
  const groups = items.filter(({ isPrefix }) => !isPrefix);
  const startOf = ({ addresses }: Item): bigint => addresses[0] ?? 0n;
  const endOf = ({ addresses }: Item): bigint => addresses.at(-1) ?? 0n;
  const prefixes = items
    .filter(({ isPrefix }) => isPrefix)
    .sort((a, b) => comparePoints(startOf(a), startOf(b)) || comparePoints(endOf(b), endOf(a)));
  const starts = prefixes.map(startOf);
  const parents = new Map<Item, Item | undefined>();
  prefixes.forEach((item, index) => {
    let parent = prefixes[index - 1];
    while (parent && endOf(parent) < endOf(item)) parent = parents.get(parent);
    parents.set(item, parent);
  });

  return (item) => {
    if (item.addresses.length === 0) return [];
    const candidates = [...groups];
    for (let next = prefixes[countUpTo(starts, startOf(item)) - 1]; next; next = parents.get(next))
      candidates.push(next);
    return candidates.filter(
      (other) => other !== item && holdsAll(other.addresses, item.addresses),
    );
  };
}
