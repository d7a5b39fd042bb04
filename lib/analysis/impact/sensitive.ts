import { remoteAddresses } from '@/lib/policy/filter';
import { groupBy } from '@/lib/policy/group-by';
import type { Effect } from '@/lib/policy/impact/effects';
import { amountsToInternet, publicAmong, sensitiveAmong } from '@/lib/policy/sensitive';
import type { AddressSet } from '@/lib/policy/sets/address-set';
import { subtractEdges, uniteEdges } from '@/lib/policy/sets/edges';
import type { StandIns } from '@/lib/policy/stand-ins';

import type { ImpactInput } from './input';

/** The remotes count together: many prefixes can amount to the internet where none does alone. */
export function sensitiveOpened(
  effects: readonly Effect[],
  { states }: ImpactInput,
  standIns?: StandIns,
): string[] {
  const reached = ({ remote, family, pool, except }: Effect): AddressSet => {
    if (!('id' in remote && standIns?.concealed.has(remote.id)))
      return subtractEdges(publicAmong(pool), except);
    // A concealed group counts only alone, or the sum would tell what it shares with the others.
    const real = remoteAddresses(remote, family, states.after.addresses);
    return amountsToInternet(real) ? real : [];
  };
  const openings = effects
    .filter(({ effect, direction }) => effect === 'opens' && direction === 'ingress')
    .flatMap((effect) => {
      const exposed = sensitiveAmong(effect.services);
      const addresses = exposed.length > 0 ? reached(effect) : [];
      return exposed.map((service) => ({ service, addresses }));
    });
  return [...groupBy(openings, ({ service }) => service)]
    .sort(([a], [b]) => a.port - b.port)
    .filter(([, same]) => amountsToInternet(uniteEdges(same.map(({ addresses }) => addresses))))
    .map(([{ port, name }]) => `${port} (${name})`);
}
