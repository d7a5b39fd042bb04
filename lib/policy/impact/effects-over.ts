import { admittedTraffic, ALL_TRAFFIC, type Filter, remoteAddresses } from '../filter';
import { groupBy } from '../group-by';
import type { Family } from '../prefix';
import { remoteKey } from '../remote-key';
import type { Remote } from '../rule';
import { uniteEdges } from '../sets/edges';
import { ALL_SERVICES, servicesOf, type ServiceSet } from '../sets/service-set';
import { isNoTraffic, subtractTraffic, type TrafficSet } from '../sets/traffic-set';
import { type Effect, rulesOf } from './effects';
import { gainOver } from './gain';

/** Tells given packets as effects: under the filter's rules where they admit them, else as from anywhere. */
export function effectsOver(
  traffic: TrafficSet,
  filter: Filter,
  { effect, direction }: Pick<Effect, 'effect' | 'direction'>,
): Effect[] {
  if (isNoTraffic(traffic)) return [];
  const within = (part: TrafficSet) => {
    const rivals = { crowds: [], others: subtractTraffic(ALL_TRAFFIC, part) };
    return (remote: Remote, family: Family, services: ServiceSet): Effect[] => {
      const wholeRemote = remoteAddresses(remote, family, filter.addresses);
      const gains = gainOver({ addresses: wholeRemote, services }, rivals);
      return gains.map((gain) => ({ ...gain, effect, direction, family, remote, wholeRemote }));
    };
  };
  const ruled = within(traffic);
  const unruled = within(subtractTraffic(traffic, admittedTraffic(filter, direction)));
  const rules = rulesOf(filter).filter((rule) => rule.direction === direction);
  const alike = groupBy(rules, ({ family, remote }) => `${family} ${remoteKey(remote)}`);
  return [
    ...[...alike.values()].flatMap((same) =>
      ruled(same[0].remote, same[0].family, uniteEdges(same.map(servicesOf))),
    ),
    ...([4, 6] as const).flatMap((family) => unruled({ kind: 'anywhere' }, family, ALL_SERVICES)),
  ];
}
