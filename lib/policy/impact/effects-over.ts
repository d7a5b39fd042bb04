import { admittedTraffic, allowancesOf } from '../evaluator';
import { ALL_TRAFFIC, type Filter, remoteAddresses } from '../filter';
import { groupBy } from '../group-by';
import type { Family } from '../prefix';
import { type Remote, remoteKey } from '../rule';
import { addressSet, wholeFamily } from '../sets/address-set';
import { intersectEdges, uniteEdges } from '../sets/edges';
import { ALL_SERVICES, servicesOf, type ServiceSet } from '../sets/service-set';
import { isNoTraffic, subtractTraffic, type TrafficSet } from '../sets/traffic-set';
import type { Effect } from './effects';
import { gainOver } from './gain';

/** Tells given packets as effects: under the filter's rules where they admit them, else as from anywhere. */
export function effectsOver(
  traffic: TrafficSet,
  filter: Filter,
  { effect, direction }: Pick<Effect, 'effect' | 'direction'>,
): Effect[] {
  if (isNoTraffic(traffic)) return [];
  const within = (part: TrafficSet) => {
    const rest = { large: [], others: subtractTraffic(ALL_TRAFFIC, part) };
    return (remote: Remote, family: Family, services: ServiceSet): Effect[] => {
      const wholeRemote = remoteAddresses(remote, family, filter.addresses);
      // The packets have real addresses, and the filter may have stand-ins too.
      const gains = gainOver(
        { addresses: intersectEdges(wholeRemote, addressSet([wholeFamily(family)])), services },
        rest,
      );
      return gains.map((gain) => ({ ...gain, effect, direction, family, remote, wholeRemote }));
    };
  };
  const ruled = within(traffic);
  const unruled = within(subtractTraffic(traffic, admittedTraffic(filter, direction)));
  const rules = allowancesOf(filter, direction).map(({ rule }) => rule);
  const alike = groupBy(rules, ({ family, remote }) => `${family} ${remoteKey(remote)}`);
  return [
    ...[...alike.values()].flatMap((same) =>
      ruled(same[0].remote, same[0].family, uniteEdges(same.map(servicesOf))),
    ),
    ...([4, 6] as const).flatMap((family) => unruled({ kind: 'anywhere' }, family, ALL_SERVICES)),
  ];
}
