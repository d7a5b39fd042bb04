import { type Filter, remotePrefixes } from '../filter';
import { groupBy } from '../group-by';
import { FIRST_PORT, LAST_PORT } from '../port-set';
import { type Family, isPrivate, type Prefix } from '../prefix';
import { asSource } from '../remote-key';
import { type Direction, matchesNothing, type Remote, type Rule } from '../rule';
import { type AddressSet, addressSet, countAddresses } from '../sets/address-set';
import { comparePoints } from '../sets/edges';
import { indexByAddress } from './containment';
import { admittedByRule, overlay, shapeOf } from './lanes';
import type { Admitted, Coverage, CoverageRow, Exposure, IdleRule } from './types';

/** One source in one family. */
interface Side {
  readonly sourceKey: string;
  readonly remote: Remote;
  readonly family: Family;
  readonly rules: readonly Rule[];
  readonly prefixes: readonly Prefix[];
  readonly addresses: AddressSet;
  readonly admitted: Admitted;
}

type Sides = readonly [Side, ...Side[]];

const UNFILTERED_ROW: CoverageRow = {
  key: 'anywhere/4+6',
  source: { kind: 'anywhere' },
  families: [4, 6],
  exposure: 'public',
  empty: false,
  inheritsFrom: [],
  lanes: [{ protocol: 'any', spans: [{ min: FIRST_PORT, max: LAST_PORT, parts: [] }] }],
  chips: [],
};

/**
 * `concealed` are ids of groups whose addresses the viewer may not learn. They are related to no
 * source but "anywhere", since a prefix that holds them would tell where they are. A source for
 * which `isApart` holds gets a row for each family, even if they look the same.
 */
export function coverageOf(
  filter: Filter,
  direction: Direction,
  concealed: ReadonlySet<string> = new Set(),
  isApart: (remote: Remote) => boolean = () => false,
): Coverage {
  if (!filter.portSecurity)
    return { direction, unfiltered: true, rows: [UNFILTERED_ROW], idle: [] };

  const rules = filter.rules.filter((rule) => rule.direction === direction);
  const sides = sidesOf(
    rules.filter((rule) => !matchesNothing(rule)),
    filter,
  );
  const wider = widerSides(sides, concealed);
  const rowSides = pairFamilies(sides, wider, isApart).sort((a, b) =>
    concealedOrder(a, concealed).localeCompare(concealedOrder(b, concealed)),
  );
  const rowKeys = new Map(rowSides.flatMap((row) => row.map((side) => [side, keyOf(row)])));

  const rows = rowSides.map((row): CoverageRow => {
    const [first] = row;
    const families = row.map((side) => side.family);
    const layers = row.map((side) => side.admitted);
    const parents = row.flatMap((side) => wider.get(side) ?? []);
    return {
      key: keyOf(row),
      source: asSource(first.remote),
      families,
      exposure: exposureOf(first),
      empty: first.addresses.length === 0,
      inheritsFrom: [...new Set(parents.flatMap((parent) => rowKeys.get(parent) ?? []))],
      ...(row.length === 1 ? first.admitted : overlay(layers, families)),
    };
  });
  return { direction, unfiltered: false, rows, idle: idleRules(rules, sides) };
}

/**
 * Gives a function for what a row gets from wider sources. It is left out of `Coverage`, where
 * repeating it in every row would be quadratic; callers ask only for the rows that they show.
 */
export function inheritedBy({ rows }: Coverage): (row: CoverageRow) => Admitted {
  const byKey = new Map(rows.map((row) => [row.key, row]));
  return (row) =>
    overlay(
      row.inheritsFrom.flatMap((key) => byKey.get(key) ?? []),
      row.families,
    );
}

/** Their place among the others would tell their size and their first address. */
function concealedOrder([{ remote, family }]: Sides, concealed: ReadonlySet<string>): string {
  return 'id' in remote && concealed.has(remote.id) ? `${remote.id} ${family}` : '';
}

function sidesOf(rules: readonly Rule[], filter: Filter): Side[] {
  const groups = groupBy(rules, (rule) => `${sourceKeyOf(rule.remote)}/${rule.family}`);
  return [...groups.values()].map((same) => {
    const { remote, family } = same[0];
    const prefixes = remotePrefixes(remote, family, filter.addresses);
    return {
      sourceKey: sourceKeyOf(remote),
      remote,
      family,
      rules: same,
      prefixes,
      addresses: addressSet(prefixes),
      admitted: overlay(same.map(admittedByRule), [family]),
    };
  });
}

function widerSides(sides: readonly Side[], concealed: ReadonlySet<string>): Map<Side, Side[]> {
  const isConcealed = ({ remote }: Side): boolean => 'id' in remote && concealed.has(remote.id);
  const holdersOf = indexByAddress(sides.filter((side) => !isConcealed(side)));
  return new Map(
    sides.map((side) => [
      side,
      holdersOf(side).filter((holder) => !isConcealed(side) || holder.remote.kind === 'anywhere'),
    ]),
  );
}

/** Orders the sides, and joins a source's two families where their rows would look the same. */
function pairFamilies(
  sides: readonly Side[],
  wider: ReadonlyMap<Side, Side[]>,
  isApart: (remote: Remote) => boolean,
): Sides[] {
  const shapes = new Map<Side, string>();
  const shape = (side: Side): string => {
    const known = shapes.get(side) ?? shapeOf(side.admitted);
    shapes.set(side, known);
    return known;
  };
  const looksOf = (side: Side): string =>
    [
      exposureOf(side),
      side.addresses.length === 0,
      shape(side),
      ...(wider.get(side) ?? []).map(shape).sort(),
    ].join();

  return [...groupBy(sides, (side) => side.sourceKey).values()]
    .flatMap((both): Sides[] => {
      const [first, second] = both.sort((a, b) => a.family - b.family);
      if (!second) return [[first]];
      const isJoined = !isApart(first.remote) && looksOf(first) === looksOf(second);
      return isJoined ? [[first, second]] : [[first], [second]];
    })
    .map((row) => ({ row, width: widthOf(row) }))
    .sort(
      (a, b) =>
        comparePoints(b.width, a.width) ||
        comparePoints(a.row[0].addresses[0] ?? 0n, b.row[0].addresses[0] ?? 0n),
    )
    .map(({ row }) => row);
}

/** Both rows of "anywhere" come first, though an IPv6 prefix has more addresses than all IPv4. */
function widthOf(row: Sides): bigint {
  if (row[0].remote.kind === 'anywhere') return 1n << 130n;
  return row.reduce((count, side) => count + countAddresses(side.addresses), 0n);
}

function idleRules(rules: readonly Rule[], sides: readonly Side[]): IdleRule[] {
  const withoutAddresses = sides.filter((side) => side.addresses.length === 0);
  return [
    ...rules.filter(matchesNothing).map(({ id }) => idle(id, 'empty-port-group')),
    ...withoutAddresses.flatMap((side) => side.rules.map(({ id }) => idle(id, 'empty-source'))),
  ];
}

function idle(ruleId: string, reason: IdleRule['reason']): IdleRule {
  return { ruleId, reason };
}

function exposureOf({ remote, prefixes }: Side): Exposure {
  if (remote.kind === 'group') return 'group';
  return prefixes.every(isPrivate) ? 'private' : 'public';
}

function sourceKeyOf(remote: Remote): string {
  if (remote.kind === 'anywhere') return 'anywhere';
  if (remote.kind !== 'prefix') return `${remote.kind}:${remote.id}`;
  const { family, value, length } = remote.prefix;
  return `prefix:${family}:${value.toString(16)}:${length}`;
}

function keyOf(row: Sides): string {
  return `${row[0].sourceKey}/${row.map((side) => side.family).join('+')}`;
}
