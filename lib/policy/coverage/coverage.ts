import type { Filter } from '../filter';
import { FIRST_PORT, LAST_PORT, type PortRange } from '../port-set';
import type { Direction } from '../rule';
import { meets } from '../sets/edges';
import {
  type Entry,
  type LaneEntry,
  type Layer,
  portsWithin,
  rangesIn,
  stretchesOf,
} from './lanes';
import { type RowOptions, type SourceRow, sourceRowsOf } from './sources';
import type { Admitted, Coverage, Origin, SpanPart, Stretch } from './types';

export const ROWS_PER_PAGE = 25;

/** How many spans and chips a map may draw, and how many rules they may name. A page holds two maps, and stays under 1 MiB. */
export interface Budget {
  readonly marks: number;
  readonly parts: number;
}

const BUDGET: Budget = { marks: 240, parts: 300 };
const EVERY_PORT: PortRange = { min: FIRST_PORT, max: LAST_PORT };

export interface MapOptions extends RowOptions {
  /** One past the last becomes the last. */
  readonly page?: number;
  /** Counts only if the page has too many spans to draw them all. */
  readonly ports?: PortRange;
}

export function coverageOf(
  filter: Filter,
  direction: Direction,
  options: MapOptions = {},
): Coverage {
  const all = sourceRowsOf(filter, direction, options);
  const page = Math.max(1, Math.min(options.page ?? 1, Math.ceil(all.length / ROWS_PER_PAGE)));
  const shown = all.slice((page - 1) * ROWS_PER_PAGE, page * ROWS_PER_PAGE);
  return {
    direction,
    unfiltered: !filter.portSecurity,
    rowCount: all.length,
    page,
    ...drawRows(shown, options.ports),
  };
}

/** Every lane keeps its share of the budget, so nothing that is open is ever left blank. */
export function drawRows(
  rows: readonly SourceRow[],
  view = EVERY_PORT,
  budget = BUDGET,
): Pick<Coverage, 'rows' | 'isAbridged'> {
  const whole = rows.flatMap((row) => [row.own(), row.inherited(), row.overridden()]);
  const isAbridged = sum(markCounts(whole)) > budget.marks;
  const layers = isAbridged ? whole.map((layer) => clipped(layer, view)) : whole;
  const most = fairShare(markCounts(layers), budget.marks);
  const cut = layers.map(({ lanes, chips }) => ({
    lanes: lanes.map(({ protocol, ports, entries }) => ({
      protocol,
      spans: stretchesOf(ports, most).map((stretch) => ({
        stretch,
        entries: entriesIn(entries, stretch),
      })),
    })),
    chips: chips.slice(0, most),
    moreChips: Math.max(chips.length - most, 0),
  }));

  const marks = cut.flatMap(({ lanes, chips }) => [
    ...lanes.flatMap(({ spans }) => spans),
    ...chips,
  ]);
  const named = fairShare(
    marks.map(({ entries }) => entries.length),
    budget.parts,
  );
  const drawn = cut.map(({ lanes, chips, moreChips }): Admitted => ({
    lanes: lanes.map(({ protocol, spans }) => ({
      protocol,
      spans: spans.map(({ stretch, entries }) => ({
        ...stretch,
        parts: entries.slice(0, named).flatMap((entry) => partsOf(entry, stretch, budget)),
        moreRules: Math.max(entries.length - named, 0),
      })),
    })),
    chips: chips.map(({ chip, entries }) => ({
      ...chip,
      parts: entries.slice(0, named).map(originOf),
      moreRules: Math.max(entries.length - named, 0),
    })),
    moreChips,
  }));
  return {
    isAbridged,
    rows: rows.map(({ heading }, index) => ({
      ...heading,
      ...(drawn[3 * index] as Admitted),
      inherited: drawn[3 * index + 1] as Admitted,
      overridden: drawn[3 * index + 2] as Admitted,
    })),
  };
}

function markCounts(layers: readonly Layer[]): number[] {
  return layers.flatMap(({ lanes, chips }) => [
    ...lanes.map(({ ports }) => ports.length / 2),
    chips.length,
  ]);
}

/** The most that each may keep, so that together they stay within the total. At least one. */
export function fairShare(wishes: readonly number[], total: number): number {
  const ascending = wishes.toSorted((a, b) => a - b);
  let left = total;
  for (const [index, wish] of ascending.entries()) {
    const share = Math.floor(left / (ascending.length - index));
    if (wish > share) return Math.max(share, 1);
    left -= wish;
  }
  return Infinity;
}

/** A range that reaches into the view is kept whole, so that its label is true. */
function clipped({ lanes, chips }: Layer, { min, max }: PortRange): Layer {
  const inView = (range: PortRange): boolean => range.max >= min && range.min <= max;
  return {
    chips,
    lanes: lanes.map((lane) => ({
      ...lane,
      ports: rangesIn(lane.ports)
        .filter(inView)
        .flatMap((range) => [range.min, range.max + 1]),
    })),
  };
}

/** Without port security, no rule is behind what passes: it is named only for what operator rules take from it. */
function entriesIn(entries: readonly LaneEntry[], { min, max }: PortRange): LaneEntry[] {
  const range = [min, max + 1];
  return entries.filter(
    ({ ports, rule, limits, but }) =>
      (ports[0] as number) <= max &&
      (ports[ports.length - 1] as number) > min &&
      (rule.id !== '' || !!limits || !!but) &&
      (ports.length === 2 || meets(range, ports)),
  );
}

function partsOf(entry: LaneEntry, stretch: Stretch, { parts }: Budget): SpanPart[] {
  const ports = portsWithin(entry.ports, stretch);
  const isListed = parts === Infinity || (ports.length <= 4 && stretch.openPorts === undefined);
  return rangesIn(isListed ? ports : [ports[0] as number, ports.at(-1) as number]).map((range) => ({
    ...range,
    ...originOf(entry),
  }));
}

function originOf({ rule, exposure, limits, but }: Entry): Origin {
  return {
    ruleId: rule.id,
    family: rule.family,
    exposure,
    ...(limits && { limits }),
    ...(but && { but }),
  };
}

function sum(counts: readonly number[]): number {
  return counts.reduce((total, count) => total + count, 0);
}
