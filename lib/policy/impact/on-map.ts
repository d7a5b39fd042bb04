import { drawRows } from '../coverage/coverage';
import { chipKey, type Layer, rangesIn, stretchesOf } from '../coverage/lanes';
import { sourceRowsOf } from '../coverage/sources';
import type { ChipKind, Coverage, LaneProtocol, MapChange, Source } from '../coverage/types';
import { allowancesOf } from '../evaluator';
import type { Filter } from '../filter';
import { groupBy } from '../group-by';
import { portSet } from '../port-set';
import type { Family } from '../prefix';
import { protocolNumber } from '../protocol';
import { type Direction, remoteKey } from '../rule';
import { intersectEdges, meets, sameEdges, subtractEdges, uniteEdges } from '../sets/edges';
import { portsIn, servicesOf, servicesOnPorts, type ServiceSet } from '../sets/service-set';
import type { Effect } from './effects';

export interface ChangedCoverage {
  /** Of the old and the new rules together: the first rows that change. */
  coverage: Coverage;
  changes: MapChange[];
}

const ROWS_DRAWN = 4;
const CHANGES_IN_LANE = 30;

/** Marks the effects of one direction on the rows of the rules that cause them. */
export function changedCoverage(
  { before, after, effects }: { before: Filter; after: Filter; effects: readonly Effect[] },
  direction: Direction,
  concealed: ReadonlySet<string>,
  mostRows = ROWS_DRAWN,
): ChangedCoverage {
  const byRemote = groupBy(
    effects.filter((each) => each.direction === direction),
    ({ remote }) => remoteKey(remote),
  );
  const changed = sourceRowsOf(together(before, after, direction), direction, {
    concealed,
    isApart: (remote) => differsByFamily(byRemote.get(remoteKey(remote)) ?? []),
  }).flatMap((row) => {
    const { source, families } = row.heading;
    const felt = (byRemote.get(sourceKey(source)) ?? []).filter(({ family }) =>
      families.includes(family),
    );
    return felt.length > 0 ? { row, felt } : [];
  });
  const shown = changed.slice(0, mostRows);
  return {
    coverage: {
      direction,
      unfiltered: false,
      rowCount: changed.length,
      page: 1,
      ...drawRows(shown.map(({ row }) => row)),
    },
    changes: shown.flatMap(({ row, felt }) =>
      [...groupBy(felt, ({ effect }) => effect)].flatMap(([effect, same]) =>
        marksIn(
          row.own(),
          { rowKey: row.heading.key, effect },
          uniteEdges(same.map(({ services }) => services)),
        ),
      ),
    ),
  };
}

/** One row for both families would then mark what only one of them gains or loses. */
function differsByFamily(effects: readonly Effect[]): boolean {
  return [...groupBy(effects, ({ effect }) => effect).values()].some((same) => {
    const servicesIn = (family: Family): ServiceSet =>
      uniteEdges(same.filter((each) => each.family === family).map(({ services }) => services));
    return !sameEdges(servicesIn(4), servicesIn(6));
  });
}

function together(before: Filter, after: Filter, direction: Direction): Filter {
  const ids = new Set([...before.addresses.keys(), ...after.addresses.keys()]);
  const addressesOf = (id: string) => {
    const [was = [], is = []] = [before.addresses.get(id), after.addresses.get(id)];
    return was === is ? is : [...was, ...is];
  };
  return {
    portSecurity: true,
    operatorRules: after.operatorRules?.length ? after.operatorRules : before.operatorRules,
    rules: [
      ...new Set(
        [before, after].flatMap((filter) =>
          allowancesOf({ ...filter, operatorRules: [] }, direction).map(({ rule }) => rule),
        ),
      ),
    ],
    addresses: new Map([...ids].map((id) => [id, addressesOf(id)])),
  };
}

function sourceKey(source: Source): string {
  if (source.kind === 'anywhere') return source.kind;
  return source.kind === 'prefix' ? source.prefix : source.id;
}

/** Marks these ports of a lane, summarised if they are many. */
export function changesInLane(
  change: Pick<MapChange, 'rowKey' | 'effect'>,
  protocol: LaneProtocol,
  ports: ServiceSet,
): MapChange[] {
  return stretchesOf(ports, CHANGES_IN_LANE).map((stretch) => ({
    ...change,
    protocol,
    ...stretch,
  }));
}

function marksIn(
  layer: Layer,
  change: Pick<MapChange, 'rowKey' | 'effect'>,
  services: ServiceSet,
): MapChange[] {
  const spans = layer.lanes.flatMap(({ protocol, ports }) => {
    if (protocol === 'any')
      return reachesPastOtherLanes(layer, services) ? changesInLane(change, protocol, ports) : [];
    const changed = servicesOnPorts(portsIn(services, protocolNumber(protocol) as number), 0);
    return changesInLane(change, protocol, intersectEdges(ports, changed));
  });
  const chips = layer.chips
    .filter(({ chip }) => meets(chipServices(chip), services))
    .map(({ chip }) => ({ ...change, chip: chipKey(chip) }));
  return [...spans, ...chips];
}

/** The lane for all traffic is marked only for what no other mark in the row can show. */
function reachesPastOtherLanes({ lanes, chips }: Layer, services: ServiceSet): boolean {
  const inLanes = lanes
    .filter(({ protocol }) => protocol !== 'any')
    .map(({ protocol, ports }) =>
      servicesOnPorts(portSet(rangesIn(ports)), protocolNumber(protocol) as number),
    );
  return (
    subtractEdges(
      services,
      uniteEdges([...inLanes, ...chips.map(({ chip }) => chipServices(chip))]),
    ).length > 0
  );
}

function chipServices({ protocol, type, code }: ChipKind): ServiceSet {
  return servicesOf({
    protocol,
    selector: type === null ? { kind: 'all' } : { kind: 'icmp', type, code },
  });
}
