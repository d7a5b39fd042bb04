import { type Allowance, allowancesOf, groupRulesOf } from '../evaluator';
import { type Filter, remoteAddresses } from '../filter';
import { groupBy } from '../group-by';
import type { Family } from '../prefix';
import { remembered } from '../remembered';
import { type Direction, matchesNothing, type Remote, remoteKey, type Rule } from '../rule';
import { publicAmong } from '../sensitive';
import { type AddressSet, countAddresses } from '../sets/address-set';
import { comparePoints, sameEdges, uniteEdges } from '../sets/edges';
import { servicesOf } from '../sets/service-set';
import { indexByAddress } from './containment';
import { type Entry, entryOf, type Layer, layerOf, overlay, shapeOf } from './lanes';
import type { Exposure, RowHeading, Source } from './types';

/** A row of the map before it is drawn. Its layers are worked out only when asked for. */
export interface SourceRow {
  readonly heading: RowHeading;
  readonly entries: readonly Entry[];
  own(): Layer;
  inherited(): Layer;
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

/** One source in one family. */
interface Side {
  readonly sourceKey: string;
  readonly remote: Remote;
  readonly family: Family;
  readonly addresses: AddressSet;
  readonly isPrefix: boolean;
  readonly isConcealed: boolean;
  readonly exposure: Exposure;
  readonly isPartlyDenied: boolean;
  readonly entries: readonly Entry[];
}

type Sides = readonly [Side, ...Side[]];

/** Widest source first. */
export function sourceRowsOf(
  filter: Filter,
  direction: Direction,
  { concealed, isApart }: RowOptions = {},
): SourceRow[] {
  const sides = sidesOf(filter, direction, concealed ?? new Set());
  const open = sides.filter(({ isConcealed }) => !isConcealed);
  const anywhere = sides.filter(({ remote }) => remote.kind === 'anywhere');
  let holdersOf: ((side: Side) => Side[]) | undefined;
  const wider = remembered((side: Side): Side[] =>
    side.isConcealed
      ? anywhere.filter(({ family }) => family === side.family && side.addresses.length > 0)
      : (holdersOf ??= indexByAddress(open))(side),
  );
  const layersOf = (some: readonly Side[]): Layer[] => some.map(({ entries }) => layerOf(entries));

  return pairFamilies(sides, (side) => layersOf(wider(side)), isApart).map((row) => {
    const [{ sourceKey, remote, exposure, addresses, entries }, second] = row;
    const families = row.map(({ family }) => family);
    return {
      heading: {
        key: `${sourceKey}/${families.join('+')}`,
        source: asSource(remote),
        families,
        exposure,
        empty: addresses.length === 0,
        isPartlyDenied: row.some(({ isPartlyDenied }) => isPartlyDenied),
      },
      entries: second ? [...entries, ...second.entries] : entries,
      own: () => (second ? overlay(layersOf(row)) : layerOf(entries)),
      inherited: () => overlay(layersOf(row.flatMap(wider))),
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

function sidesOf(filter: Filter, direction: Direction, concealed: ReadonlySet<string>): Side[] {
  const allowances = groupBy(allowancesOf(filter, direction), ({ rule }) => rule);
  // A rule whose group has no address yet is drawn too, faintly.
  const waiting = groupRulesOf(filter).filter(
    (rule) =>
      rule.direction === direction &&
      !allowances.has(rule) &&
      idleReason(rule, filter.addresses) === 'empty-source',
  );
  const denies = filter.operatorRules?.some(({ action }) => action === 'deny');
  const bySide = groupBy(
    [...allowances.keys(), ...waiting],
    (rule) => `${sourceKeyOf(rule.remote)}/${rule.family}`,
  );
  return [...bySide.values()].map((rules) => {
    const [{ remote, family }] = rules;
    const addresses = remoteAddresses(remote, family, filter.addresses);
    const exposure =
      remote.kind === 'group' ? 'group' : publicAmong(addresses).length > 0 ? 'public' : 'private';
    const servicesLeft = (rule: Rule) =>
      uniteEdges(allowances.get(rule)?.map(({ services }) => services) ?? [servicesOf(rule)]);
    // Lanes show which ports a rule has lost. They cannot show lost addresses, and chips nothing at all.
    const isLessThanDrawn = ({ rule, ...left }: Allowance): boolean =>
      !sameEdges(left.addresses, addresses) ||
      (rule.selector.kind !== 'ports' && !sameEdges(left.services, servicesOf(rule)));
    return {
      sourceKey: sourceKeyOf(remote),
      remote,
      family,
      addresses,
      isPrefix: remote.kind === 'prefix',
      isConcealed: 'id' in remote && concealed.has(remote.id),
      exposure,
      isPartlyDenied: !!denies && rules.some((rule) => allowances.get(rule)?.some(isLessThanDrawn)),
      entries: rules.map((rule) => entryOf(rule, exposure, servicesLeft(rule))),
    };
  });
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

function sourceKeyOf(remote: Remote): string {
  if (remote.kind === 'anywhere') return 'anywhere';
  if (remote.kind !== 'prefix') return `${remote.kind}:${remote.id}`;
  const { family, value, length } = remote.prefix;
  return `prefix:${family}:${value.toString(16)}:${length}`;
}
