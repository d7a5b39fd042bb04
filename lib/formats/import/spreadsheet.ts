import { quoted } from '@/lib/policy/parsed';

import { revertCsvGuard } from '../csv';
import { type PlanBuilder, skip } from './builder';
import { actionNamed, directionNamed, readDirection, readExpiry } from './cells';
import { findColumns } from './columns';
import { Fields } from './fields';
import { ImportError } from './plan';
import { readRemotes } from './spreadsheet-remotes';
import { readServices } from './spreadsheet-services';
import type { Table } from './table';

const ABOUT_THE_GROUP: readonly string[] = ['group', 'groupId', 'stateful', 'description'];
export const TOO_MANY_CELLS =
  'It has more cells than there are headings. Put a list such as "80, 443" in quotes.';
export const SWITCHED_OFF = /^(disabled|inactive)$/i;
const NOT_ENABLED = 'It is marked as not enabled.';
const PORT_OR_ADDRESS = /^(\d{1,5}(-\d{1,5})?|\d+(\.\d+){3}(\/\d+)?)$/;

/** Rules as people keep them. Unlike in a tool's output, an empty cell never means "all". */
export function readSpreadsheet(plan: PlanBuilder, { headings, rows }: Table): void {
  const columns = findColumns(plan, headings);
  const positions = new Set(columns.values());
  const width = headings.findLastIndex(Boolean) + 1;
  const groupNames = new Set(rows.map(({ cells }) => cells[columns.get('group') ?? -1] ?? ''));
  // Before a row can ask for its group, which would be asked in vain.
  for (const { number, cells } of columns.has('enabled') ? [] : rows) {
    const action = cells[columns.get('action') ?? -1] ?? '';
    if (actionNamed(action) === 'deny' && !cells[0]?.startsWith('#')) refuseAction(action, number);
  }
  for (const { number, cells } of rows) {
    plan.entry(`Row ${number}`, () => {
      if (cells[0]?.startsWith('#')) {
        if (cells.some(directionNamed)) plan.warn('It starts with #, so its rule is not read.');
        return;
      }
      const values = [...columns].map(
        ([column, at]) => [column, revertCsvGuard(cells[at] ?? '')] as const,
      );
      const row = new Fields(new Map(values));
      if (row.flag('enabled') === false) skip(NOT_ENABLED);
      // Whatever their headings, these cells may still say that the row allows nothing.
      const unread = cells.filter((_, at) => !positions.has(at));
      const denial = [row.text('action'), ...unread].find((cell) => actionNamed(cell) === 'deny');
      if (denial) refuseAction(denial, number);
      if (cells.slice(width).some(Boolean)) skip(TOO_MANY_CELLS);
      if (row.has('action') && !actionNamed(row.text('action'))) {
        refuseAction(row.text('action') || skip('Its action is empty. Write allow.'), number);
      }
      if (unread.some((cell) => SWITCHED_OFF.test(cell))) skip(NOT_ENABLED);
      readRow(plan, row, groupNames);
    });
  }
}

function readRow(plan: PlanBuilder, row: Fields, groupNames: ReadonlySet<string>): void {
  const named = {
    id: row.text('groupId'),
    name: row.text('group'),
    stateful: row.flag('stateful'),
  };
  const description = row.text('description');
  if (row.keys().every((key) => ABOUT_THE_GROUP.includes(key) || row.text(key) === '')) {
    // Without an id, this is more likely a caption or a total than a group without rules.
    if (!named.id) skip('It holds no rule.');
    return void plan.group({ ...named, description });
  }

  // First, so that a row without a direction makes no group.
  readDirection(row.keyword('direction'));
  const group = row.has('group') || row.has('groupId') ? plan.group(named) : plan.unnamedGroup();
  readRules(plan, row, group, groupNames);
}

/** Spells out a row: a rule for each of its protocols, far ends and ranges. */
export function readRules(
  plan: PlanBuilder,
  row: Fields,
  group: string,
  groupNames: ReadonlySet<string>,
): void {
  const direction = readDirection(row.keyword('direction'));
  const description = row.text('description');
  const expires_at = readExpiry(row.text('expiry'));
  if (PORT_OR_ADDRESS.test(description)) {
    plan.warn(
      `Its description is ${quoted(description)}. If that ends a list, put the list in quotes.`,
    );
  }
  for (const { protocol, selectors } of readServices(row)) {
    for (const remote of readRemotes(plan, row, { direction, protocol, group, groupNames })) {
      for (const selector of selectors) {
        plan.rule(group, { direction, protocol, ...selector, ...remote, description, expires_at });
      }
    }
  }
}

/** Leaving out only the denial would open what it kept shut inside a wider row. */
function refuseAction(action: string, number: number): never {
  throw new ImportError(
    `Row ${number}: the action is ${quoted(action)}. Security groups only allow, and drop all else. ` +
      `Remove the row, and narrow any rows that it made an exception to. ` +
      'Or an operator can import the sheet, in its order, as an operator policy.',
    'needs-policy',
  );
}
