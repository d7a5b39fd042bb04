import { coverageOf } from '../coverage/coverage';
import { chipKey } from '../coverage/lanes';
import type { Chip, Coverage, CoverageRow, MapChange } from '../coverage/types';
import { allowancesOf } from '../evaluator';
import type { Filter } from '../filter';
import { groupBy } from '../group-by';
import { intersect, portSet } from '../port-set';
import { type Family, formatPrefix } from '../prefix';
import { protocolNumber } from '../protocol';
import type { Direction, Remote } from '../rule';
import { combineEdges, DIFFERENCE, INTERSECTION, uniteEdges } from '../sets/edges';
import { portsIn, servicesOf, type ServiceSet } from '../sets/service-set';
import type { Effect } from './effects';

export interface ChangedCoverage {
  /** Of the old and the new rules together: the rows that change, and those they inherit from. */
  coverage: Coverage;
  changes: MapChange[];
}

/** Marks the effects of one direction on the rows of the rules that cause them. */
export function changedCoverage(
  { before, after, effects }: { before: Filter; after: Filter; effects: readonly Effect[] },
  direction: Direction,
  concealed: ReadonlySet<string>,
): ChangedCoverage {
  const byRemote = groupBy(
    effects.filter((each) => each.direction === direction),
    ({ remote }) => sourceKey(remote),
  );
  const whole = coverageOf(together(before, after, direction), direction, concealed, (remote) =>
    differsByFamily(byRemote.get(sourceKey(remote)) ?? []),
  );
  const changes = whole.rows.flatMap((row) => {
    const felt = (byRemote.get(sourceKey(row.source)) ?? []).filter(({ family }) =>
      row.families.includes(family),
    );
    return [...groupBy(felt, ({ effect }) => effect)].flatMap(([effect, same]) =>
      marksIn(row, effect, uniteEdges(same.map(({ services }) => services))),
    );
  });

  const changed = new Set(changes.map(({ rowKey }) => rowKey));
  const wider = new Set(
    whole.rows.flatMap((row) => (changed.has(row.key) ? row.inheritsFrom : [])),
  );
  const rows = whole.rows.filter(({ key }) => changed.has(key) || wider.has(key));
  return { coverage: { ...whole, rows, idle: [] }, changes };
}

/** One row for both families would then mark what only one of them gains or loses. */
function differsByFamily(effects: readonly Effect[]): boolean {
  return [...groupBy(effects, ({ effect }) => effect).values()].some((same) => {
    const servicesIn = (family: Family): string =>
      uniteEdges(
        same.filter((each) => each.family === family).map(({ services }) => services),
      ).join();
    return servicesIn(4) !== servicesIn(6);
  });
}

function together(before: Filter, after: Filter, direction: Direction): Filter {
  const ids = new Set([...before.addresses.keys(), ...after.addresses.keys()]);
  const addressesOf = (id: string) => [
    ...new Set([...(before.addresses.get(id) ?? []), ...(after.addresses.get(id) ?? [])]),
  ];
  return {
    portSecurity: true,
    rules: [
      ...new Set(
        [before, after].flatMap((filter) =>
          allowancesOf(filter, direction).map(({ rule }) => rule),
        ),
      ),
    ],
    addresses: new Map([...ids].map((id) => [id, addressesOf(id)])),
  };
}

function sourceKey(source: Remote | CoverageRow['source']): string {
  if (source.kind === 'anywhere') return source.kind;
  if (source.kind !== 'prefix') return source.id;
  return typeof source.prefix === 'string' ? source.prefix : formatPrefix(source.prefix);
}

function marksIn(row: CoverageRow, effect: Effect['effect'], services: ServiceSet): MapChange[] {
  const change = { rowKey: row.key, effect };
  const spans = row.lanes.flatMap(({ protocol, spans }) => {
    const drawn = portSet(spans.map(({ min, max }) => ({ min, max })));
    const number = protocolNumber(protocol);
    if (protocol !== 'any' && number !== undefined) {
      const ports = intersect(drawn, portsIn(services, number));
      return ports.map((range) => ({ ...change, protocol, ...range }));
    }
    return reachesPastOtherLanes(row, services)
      ? drawn.map((range) => ({ ...change, protocol, ...range }))
      : [];
  });
  const chips = row.chips
    .filter((chip) => combineEdges(chipServices(chip), services, INTERSECTION).length > 0)
    .map((chip) => ({ ...change, chip: chipKey(chip) }));
  return [...spans, ...chips];
}

/** The lane for all traffic is marked only for what no other mark in the row can show. */
function reachesPastOtherLanes({ lanes, chips }: CoverageRow, services: ServiceSet): boolean {
  const inLanes = lanes.flatMap(({ protocol, spans }) => {
    const number = protocol === 'any' ? undefined : protocolNumber(protocol);
    if (number === undefined) return [];
    const selector = { kind: 'ports', ports: portSet(spans), portGroupId: null } as const;
    return [servicesOf({ protocol: number, selector })];
  });
  const shown = uniteEdges([...inLanes, ...chips.map(chipServices)]);
  return combineEdges(services, shown, DIFFERENCE).length > 0;
}

function chipServices({ protocol, type, code }: Chip): ServiceSet {
  return servicesOf({
    protocol,
    selector: type === null ? { kind: 'all' } : { kind: 'icmp', type, code },
  });
}
