import type { AddressSet } from '../sets/address-set';
import { comparePoints, countUpTo, intervalsOf } from '../sets/edges';

/** Addresses that no rule tells apart, since they lie in the same remotes. */
export interface Zone {
  readonly key: string;
  readonly remotes: readonly string[];
  /** With the concealed remotes, which may hold them too. */
  readonly widest?: readonly string[];
}

/** Cuts all addresses into zones. Gives a function that finds the zones which a set touches. */
export function zoning(
  remotes: ReadonlyMap<string, AddressSet>,
  concealed: readonly string[],
): (set: AddressSet) => Zone[] {
  const cuts = [...remotes.values()]
    .flat()
    .sort(comparePoints)
    .filter((cut, index, sorted) => cut !== sorted[index - 1]);
  const within = <T>(stretches: readonly T[], set: AddressSet): T[] =>
    intervalsOf(set).flatMap(([start, end]) =>
      stretches.slice(countUpTo(cuts, start), countUpTo(cuts, end - 1n) + 1),
    );

  const holders = Array.from({ length: cuts.length + 1 }, (): string[] => []);
  for (const [remote, set] of remotes) {
    for (const holder of within(holders, set)) holder.push(remote);
  }
  const zones = new Map<string, Zone>();
  const stretches = holders.map((held) => {
    const key = held.join();
    const zone = zones.get(key) ?? {
      key,
      remotes: held,
      ...(concealed.length > 0 && { widest: [...held, ...concealed] }),
    };
    zones.set(key, zone);
    return zone;
  });
  return (set) => [...new Set(within(stretches, set))];
}
