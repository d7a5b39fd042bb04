import { bitsOf, type Prefix } from '../prefix';
import { addressPoint, type AddressSet } from '../sets/address-set';
import { holdsAll } from '../sets/edges';

interface Addressed {
  readonly prefixes: readonly Prefix[];
  readonly addresses: AddressSet;
}

/**
 * Gives a function that finds the other items holding every address of one item. It looks up the
 * item's first address once for each prefix length in use, instead of comparing every pair.
 */
export function indexByAddress<Item extends Addressed>(
  items: readonly Item[],
): (item: Item) => Item[] {
  const byHostBits = new Map<bigint, Map<string, Item[]>>();
  for (const item of items) {
    for (const prefix of item.prefixes) {
      const hostBits = BigInt(bitsOf(prefix.family) - prefix.length);
      const networks = byHostBits.get(hostBits) ?? new Map<string, Item[]>();
      const key = networkKey(addressPoint(prefix), hostBits);
      const holders = networks.get(key) ?? [];
      holders.push(item);
      byHostBits.set(hostBits, networks.set(key, holders));
    }
  }

  return (item) => {
    const [first] = item.addresses;
    if (first === undefined) return [];
    const candidates = new Set<Item>();
    for (const [hostBits, networks] of byHostBits) {
      networks.get(networkKey(first, hostBits))?.forEach((holder) => candidates.add(holder));
    }
    return [...candidates].filter(
      (other) => other !== item && holdsAll(other.addresses, item.addresses),
    );
  };
}

// V8 hashes a BigInt by its low 64 bits, which IPv6 addresses often share.
function networkKey(point: bigint, hostBits: bigint): string {
  return (point >> hostBits).toString(16);
}
