import { type Filter, remoteAddresses } from '../filter';
import { groupBy } from '../group-by';
import { remembered } from '../remembered';
import { type Direction, matchesNothing, type Remote, remoteKey, type Rule } from '../rule';
import { countAddresses } from '../sets/address-set';
import { comparePoints } from '../sets/edges';
import { indexByAddress } from './containment';
import { type Entry, type Layer, layerOf, overlay, shapeOf } from './lanes';
import { entriesAt, EXCEPTIONS_NAMED, type Side, sidesOf } from './sides';
import type { RowHeading, Source } from './types';

/** A row of the map before it is drawn. Its layers are worked out only when asked for. */
export interface SourceRow {
  readonly heading: RowHeading;
  readonly entries: readonly Entry[];
  own(): Layer;
  inherited(): Layer;
  overridden(): Layer;
}

export interface RowOptions {
  /**
   * Ids of groups whose addresses the viewer may not learn. They are related to no source but
   * "anywhere", since a prefix that holds them would tell where they are.
   */
  readonly concealed?: ReadonlySet<string>;
  /** Such a source gets a row for each family, even if they look the same. */
  readonly isApart?: (remote: Remote) => boolean;
}

type Sides = readonly [Side, ...Side[]];

/** Widest source first. */
export function sourceRowsOf(
  filter: Filter,
  direction: Direction,
  { concealed, isApart }: RowOptions = {},
): SourceRow[] {
  const sides = sidesOf(filter, direction, concealed);
  const open = sides.filter(({ isConcealed }) => !isConcealed);
  const anywhere = sides.filter(({ remote }) => remote.kind === 'anywhere');
  let holdersOf: ((side: Side) => Side[]) | undefined;
  const wider = remembered((side: Side): Side[] =>
    side.isConcealed
      ? anywhere.filter(({ family }) => family === side.family && side.addresses.length > 0)
      : (holdersOf ??= indexByAddress(open))(side),
  );
  const layersOf = (some: readonly Side[]): Layer[] => some.map(({ entries }) => layerOf(entries));

  const widerLayers = (side: Side): Layer[] =>
    wider(side).map((each) => layerOf(entriesAt(each, side, { ...filter, concealed })));

  return pairFamilies(sides, widerLayers, isApart).map((row) => {
    const [{ sourceKey, policyId, remote, exposure, addresses, except, entries }, second] = row;
    const families = row.map(({ family }) => family);
    return {
      heading: {
        key: `${sourceKey}/${families.join('+')}`,
        source: asSource(remote),
        ...(policyId && { policyId }),
        families,
        exposure,
        empty: addresses.length === 0,
        except: [...except.values()].slice(0, EXCEPTIONS_NAMED).map(asSource),
        moreExcept: Math.max(except.size - EXCEPTIONS_NAMED, 0),
      },
      entries: second ? [...entries, ...second.entries] : entries,
      own: () => (second ? overlay(layersOf(row)) : layerOf(entries)),
      inherited: () => overlay(row.flatMap(widerLayers)),
      overridden: () => overlay(row.map(({ overridden }) => layerOf(overridden))),
    };
  });
}

/** The remote as plain JSON. */
export function asSource(remote: Remote): Source {
  return remote.kind === 'prefix' ? { kind: 'prefix', prefix: remoteKey(remote) } : remote;
}

/** Why a rule admits no packet at present, if so. */
export function idleReason(
  rule: Rule,
  addresses: Filter['addresses'],
): 'empty-port-group' | 'empty-source' | undefined {
  if (matchesNothing(rule)) return 'empty-port-group';
  return remoteAddresses(rule.remote, rule.family, addresses).length === 0
    ? 'empty-source'
    : undefined;
}

/** Orders the sides, and joins a source's two families where their rows would look the same. */
function pairFamilies(
  sides: readonly Side[],
  widerLayers: (side: Side) => Layer[],
  isApart: RowOptions['isApart'],
): Sides[] {
  const looksOf = (side: Side): unknown[] => [
    side.exposure,
    side.addresses.length === 0,
    shapeOf(layerOf(side.entries)),
    shapeOf(layerOf(side.overridden)),
    ...widerLayers(side).map(shapeOf).sort(),
  ];
  const lookAlike = (a: unknown[], b: unknown[]): boolean =>
    a.length === b.length && a.every((part, index) => part === b[index]);
  const rows = [...groupBy(sides, (side) => side.sourceKey).values()].flatMap((both): Sides[] => {
    const [first, second] = both.sort((a, b) => a.family - b.family);
    if (!second) return [[first]];
    return !isApart?.(first.remote) && lookAlike(looksOf(first), looksOf(second))
      ? [[first, second]]
      : [[first], [second]];
  });
  return [
    ...rows
      .filter(([{ isConcealed }]) => !isConcealed)
      .map((row) => ({ row, width: widthOf(row), start: row[0].addresses[0] ?? 0n }))
      .sort((a, b) => comparePoints(b.width, a.width) || comparePoints(a.start, b.start))
      .map(({ row }) => row),
    // Their place among the others would tell their size and their first address.
    ...rows.filter(([{ isConcealed }]) => isConcealed),
  ];
}

const sizeOf = remembered(countAddresses);

/** Both rows of "anywhere" come first, though an IPv6 prefix has more addresses than all IPv4. */
function widthOf(row: Sides): bigint {
  if (row[0].remote.kind === 'anywhere') return 1n << 130n;
  return row.reduce((count, side) => count + sizeOf(side.addresses), 0n);
}
