import { quoted } from '@/lib/policy/parsed';
import type { Direction } from '@/lib/policy/rule';

import type { PlanBuilder } from './builder';
import { withoutDecimals } from './cells';
import { headingKey } from './fields';
import { ImportError } from './plan';
import type { Table } from './table';

export type DirectedRow = Table['rows'][number] & { direction: Direction };

const ORDER =
  /^(rule)?(order|priority|prio|precedence|position|seq|sequence|number|no|nr)(no|number)?$/;
/** As in an AWS network ACL, whose last rule has this for a number. */
const LAST = '*';

/** The positions of the columns that number the rules. */
export function findOrderColumns(headings: readonly string[]): number[] {
  const isOrder = (heading: string): boolean =>
    ORDER.test(headingKey(heading)) || /^(rule ?)?#$/i.test(heading.trim());
  return headings.flatMap((heading, at) => (isOrder(heading) ? at : []));
}

/** The lowest number first, and equal ones as they stand. Where two columns disagree, neither is guessed. */
export function inOrder<Row extends DirectedRow>(
  plan: PlanBuilder,
  headings: readonly string[],
  rows: readonly Row[],
): readonly Row[] {
  // Many firewalls number each direction by itself.
  const orderIn = (sorted: readonly Row[]): string =>
    ['ingress', 'egress']
      .map((each) => sorted.filter((row) => row.direction === each).map(({ number }) => number))
      .join(' ');
  const [first, ...others] = findOrderColumns(headings).map((at) => {
    const heading = quoted(headings[at] ?? '');
    const ranked = rows.map((row) => ({ row, rank: rankOf(row, at, heading) }));
    const places = new Set(ranked.map(({ row, rank }) => `${row.direction} ${rank}`));
    const sorted = ranked.sort((a, b) => a.rank - b.rank).map(({ row }) => row);
    return { heading, sorted, hasTies: places.size < rows.length };
  });
  if (!first) return rows;
  const other = others.find(({ sorted }) => orderIn(sorted) !== orderIn(first.sorted));
  if (other) {
    const both = `${first.heading} and ${other.heading}`;
    throw new ImportError(`The columns ${both} give different orders. Remove one.`);
  }
  if (first.hasTies) plan.warn(`Rows with the same ${first.heading} are tried from the top down.`);
  if (orderIn(first.sorted) !== orderIn(rows)) {
    plan.warn(
      `The rows are put in the order of ${first.heading}, the lowest first. If the highest should win, sort the sheet so and remove the column.`,
    );
  }
  return first.sorted;
}

function rankOf({ number, cells }: DirectedRow, at: number, heading: string): number {
  const text = withoutDecimals((cells[at] ?? '').normalize('NFKC').trim());
  if (text === LAST) return Number.MAX_SAFE_INTEGER;
  if (/^\d{1,15}$/.test(text)) return Number(text);
  const given = text === '' ? 'empty' : quoted(text);
  throw new ImportError(
    `Row ${number}: its ${heading} is ${given}. Give each rule a whole number.`,
  );
}
