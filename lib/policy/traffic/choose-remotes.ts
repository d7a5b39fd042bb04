import { setsByFamily } from '@/lib/policy/filter';
import { groupBy } from '@/lib/policy/group-by';
import { containsPrefix, type Family, type Prefix, PRIVATE_SPACE } from '@/lib/policy/prefix';
import { remembered } from '@/lib/policy/remembered';
import type { Remote } from '@/lib/policy/rule';
import { amountsToInternet } from '@/lib/policy/sensitive';
import {
  addressSet,
  type AddressSet,
  countAddresses,
  prefixesOf,
} from '@/lib/policy/sets/address-set';
import { comparePoints, intersectEdges, meets, subtractEdges } from '@/lib/policy/sets/edges';
import { coveringPrefix } from './conversation';

/** A security group or an address group that a proposed rule may name. */
export interface PeerGroup {
  readonly remote: Remote & { readonly id: string };
  readonly prefixes: readonly Prefix[];
}

/** More rules than this for one service are no longer readable. */
const MOST_PREFIXES = 16;

const sizeOf = remembered(countAddresses);

/** Few remotes that hold all the peers, which are of one family. */
export function chooseRemotes(
  peers: AddressSet,
  family: Family,
  groups: readonly PeerGroup[],
): Remote[] {
  // A group fits if at least half of it was seen.
  const fitting = groups.flatMap(({ remote, prefixes }) => {
    const addresses = setsByFamily(prefixes)[family];
    const seen = meets(addresses, peers) ? countAddresses(intersectEdges(addresses, peers)) : 0n;
    const unseen = sizeOf(addresses) - seen;
    return seen > 0n && seen >= unseen ? { remote, addresses, unseen } : [];
  });

  const chosen: Remote[] = [];
  for (let left = peers; ;) {
    const [best] = fitting
      .map((group) => ({ ...group, gain: countAddresses(intersectEdges(group.addresses, left)) }))
      .filter(({ gain, unseen }) => gain > 0n && gain >= unseen)
      // An exact fit first, so that a group which every guest is in does not stand for one tier.
      .sort(
        (a, b) =>
          Number(a.unseen > 0n) - Number(b.unseen > 0n) ||
          comparePoints(b.gain, a.gain) ||
          comparePoints(a.unseen, b.unseen),
      );
    if (!best) return withPrefixes(chosen, left);
    chosen.push(best.remote);
    left = subtractEdges(left, best.addresses);
  }
}

function withPrefixes(chosen: readonly Remote[], left: AddressSet): Remote[] {
  const exact = prefixesOf(left);
  const spaces = groupBy(exact, (prefix) =>
    PRIVATE_SPACE.find((space) => containsPrefix(space, prefix)),
  );
  const prefixes = [...spaces.values()].flatMap((same) =>
    same.length > MOST_PREFIXES ? same.reduce(coveringPrefix) : same,
  );
  if (prefixes.some((prefix) => amountsToInternet(addressSet([prefix]))))
    return [{ kind: 'anywhere' }];
  return [...chosen, ...prefixes.map((prefix): Remote => ({ kind: 'prefix', prefix }))];
}
