import { admittedTraffic, type Filter, remotePrefixes, ruleTraffic } from '../filter';
import { groupBy } from '../group-by';
import type { Family } from '../prefix';
import { remoteKey } from '../remote-key';
import type { Direction, Remote, Rule } from '../rule';
import { type AddressSet, addressSet } from '../sets/address-set';
import { countUpTo, edgesOf, intervalsOf } from '../sets/edges';
import { servicesOf, type ServiceSet } from '../sets/service-set';
import {
  blocksOf,
  subtractTraffic,
  type TrafficBlock,
  type TrafficSet,
  unionTraffic,
} from '../sets/traffic-set';

/** Packets that a change newly admits, or no longer admits, told under the remote of a rule. */
export interface Effect extends TrafficBlock {
  readonly effect: 'opens' | 'closes';
  readonly direction: Direction;
  readonly family: Family;
  readonly remote: Remote;
  /** All the remote's addresses. `addresses` is less where the rest had the services anyway. */
  readonly wholeRemote: AddressSet;
}

const DIRECTIONS: readonly Direction[] = ['ingress', 'egress'];

/** Port security off admits what these would. */
const UNFILTERED: readonly Rule[] = DIRECTIONS.flatMap((direction) =>
  ([4, 6] as const).map((family) => ({
    id: '',
    groupId: '',
    direction,
    family,
    protocol: null,
    selector: { kind: 'all' },
    remote: { kind: 'anywhere' },
  })),
);

/**
 * Together, the "opens" are exactly after minus before, and the "closes" the reverse. A rule or an
 * address list that is the same object on both sides is known to be unchanged, and costs little.
 */
export function effectsBetween(before: Filter, after: Filter): Effect[] {
  return [...gainedBy(after, before, 'opens'), ...gainedBy(before, after, 'closes')];
}

function gainedBy(gainer: Filter, other: Filter, effect: Effect['effect']): Effect[] {
  const otherRules = rulesOf(other);
  const common = new Set(otherRules);
  const isUnchanged = (rule: Rule): boolean =>
    common.has(rule) &&
    (!('id' in rule.remote) ||
      gainer.addresses.get(rule.remote.id) === other.addresses.get(rule.remote.id));
  const changed = rulesOf(gainer).filter((rule) => !isUnchanged(rule));

  return [...groupBy(changed, (rule) => `${rule.direction} ${rule.family}`).values()].flatMap(
    (rules) => {
      const { direction, family } = rules[0];
      const atStake = edgesOf(rules.flatMap((rule) => intervalsOf(servicesOf(rule))));
      const rivals = otherRules.filter(
        (rule) =>
          rule.direction === direction &&
          rule.family === family &&
          overlaps(servicesOf(rule), atStake),
      );
      const admitted = admittedTraffic({ ...other, rules: rivals, portSecurity: true }, direction);

      return [...groupBy(rules, ({ remote }) => remoteKey(remote)).values()].flatMap((same) => {
        const { remote } = same[0];
        const traffic = unionTraffic(same.map((rule) => ruleTraffic(rule, gainer.addresses)));
        const wholeRemote = addressSet(remotePrefixes(remote, family, gainer.addresses));
        return byService(subtractTraffic(traffic, admitted)).map((block): Effect => ({
          ...block,
          effect,
          direction,
          family,
          remote,
          wholeRemote,
        }));
      });
    },
  );
}

/** Costs by the size of the first set. */
function overlaps(few: ServiceSet, many: ServiceSet): boolean {
  return intervalsOf(few).some(([start, end]) => {
    const passed = countUpTo(many, start);
    return passed % 2 === 1 || (many[passed] ?? end) < end;
  });
}

/** The rules that say what the filter admits, also with port security off. */
export function rulesOf(filter: Filter): readonly Rule[] {
  return filter.portSecurity ? filter.rules : UNFILTERED;
}

/** Cuts a set so that each service stands in one block, which is how people ask about it. */
function byService(traffic: TrafficSet): TrafficBlock[] {
  const blocks = blocksOf(traffic);
  if (blocks.length < 2) return blocks;

  const edges = blocks.flatMap(({ services }, index) => services.map((at) => ({ at, index })));
  const stops = [...groupBy(edges, ({ at }) => at)].sort(([a], [b]) => a - b);
  const holders = new Set<number>();
  const servicesByHolders = new Map<string, number[]>();
  stops.forEach(([at, flips], stop) => {
    for (const { index } of flips) if (!holders.delete(index)) holders.add(index);
    const end = stops[stop + 1]?.[0];
    if (holders.size === 0 || end === undefined) return;
    const key = [...holders].sort((a, b) => a - b).join();
    const services = servicesByHolders.get(key) ?? [];
    services.push(at, end);
    servicesByHolders.set(key, services);
  });
  return [...servicesByHolders].map(([key, services]): TrafficBlock => {
    const parts = key.split(',').flatMap((index) => blocks[Number(index)]?.addresses ?? []);
    return { services: services as ServiceSet, addresses: edgesOf(intervalsOf(parts)) };
  });
}
