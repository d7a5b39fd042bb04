import { quoted } from '@/lib/policy/parsed';
import type { Action } from '@/lib/policy/rule';

import { revertCsvGuard } from '../csv';
import { PlanBuilder, skip } from './builder';
import { actionNamed, directionNamed, isAnyWord, readDirection } from './cells';
import { type Column, findColumns, isSpreadsheetHeading } from './columns';
import { decodeFile } from './decode';
import { cleanText, Fields } from './fields';
import { ImportError, type ImportLimits, type Note, overLimit, type PlannedRule } from './plan';
import { withoutFence } from './read';
import { readRules, SWITCHED_OFF, TOO_MANY_CELLS } from './spreadsheet';
import { findOrderColumns, inOrder } from './spreadsheet-order';
import { readTable, type Table } from './table';

type Row = Table['rows'][number];

export interface PolicyPlan {
  /** In the order in which they are tried. Their ids hold the file's own words. */
  rules: (PlannedRule & { action: Action })[];
  /** A row that is `skipped` could not be read. Without it the others would mean something else. */
  notes: Note[];
}

/** Stands for the policy's own group as a remote. No cell can hold it. */
export const SELF = '\0self';

const ABOUT_NO_RULE: readonly Column[] = ['group', 'groupId', 'stateful', 'description'];
/** A spreadsheet's error, such as #REF!, or a rule's number. */
const NO_COMMENT = /^#(\d+|#+|N\/[AV]|\S+[!?])$/;
const GROUPS_NAMED = 5;

/** Reads ordered rows that allow, deny or pass, for the members of `group` or for every interface. */
export function readPolicySheet(
  content: Uint8Array,
  limits: ImportLimits & { operatorRules: number },
  group?: string,
): PolicyPlan {
  if (content.length > limits.importBytes) throw overLimit(limits.importBytes, 'bytes in a file');
  const plan = new PlanBuilder(limits.operatorRules, undefined);
  const table = readTable(withoutFence(decodeFile(content, plan)), isSpreadsheetHeading, limits);
  if (!table) {
    throw new ImportError(
      'A policy is read from a spreadsheet saved as CSV, with the headings action, direction, protocol, ports and remote.',
    );
  }
  const { headings } = table;
  const numbered = findOrderColumns(headings);
  const columns = findColumns(
    plan,
    headings.map((each, at) => (numbered.includes(at) ? '' : each)),
  );
  if (!columns.has('action')) {
    throw new ImportError('No column is headed "action", and that is never guessed. Add it.');
  }
  const cellOf = ({ cells }: Row, column: Column): string =>
    revertCsvGuard(cells[columns.get(column) ?? -1] ?? '');
  const fieldsOf = (row: Row): Fields =>
    new Fields(new Map([...columns.keys()].map((column) => [column, cellOf(row, column)])));
  const read = new Set([...columns.values(), ...numbered]);
  const unreadOf = ({ cells }: Row): string[] => cells.filter((_, at) => !read.has(at));

  const candidates: Row[] = [];
  const groups = new Map<Row, string>();
  const directions = new Map<Row, string>();
  for (const row of table.rows) {
    plan.entry(
      `Row ${row.number}`,
      () => {
        if (row.cells[0]?.startsWith('#')) {
          if (NO_COMMENT.test(row.cells[0]) && row.cells.some(directionNamed))
            skip(
              `It starts with ${quoted(row.cells[0])}, and may be a rule or a comment. Mend that cell, or remove the row.`,
            );
          if (row.cells.some(directionNamed))
            plan.warn('It starts with #, so its rule is not read.');
          return;
        }
        const fields = fieldsOf(row);
        const isCaption =
          row.cells.filter(Boolean).length === 1 && !actionNamed(fields.text('action'));
        const isAboutNoRule = [...columns.keys()].every(
          (each) => ABOUT_NO_RULE.includes(each) || !fields.text(each),
        );
        if (isCaption || isAboutNoRule) return plan.warn('It holds no rule.');
        if (
          fields.flag('enabled') === false ||
          unreadOf(row).some((cell) => SWITCHED_OFF.test(cell))
        ) {
          return plan.warn('It is marked as not enabled, and is left out.');
        }
        if (row.cells.slice(headings.findLastIndex(Boolean) + 1).some(Boolean))
          skip(TOO_MANY_CELLS);
        directions.set(row, readDirection(fields.keyword('direction')));
        if (fields.has('group') || fields.has('groupId')) {
          const name = fields.text('group') || fields.text('groupId');
          groups.set(row, name || skip('Its group is empty. For every interface, write "any".'));
        }
        candidates.push(row);
      },
      row.number,
    );
  }

  const rows = inOrder(plan, headings, inScope(plan, candidates, groups, group), (row) =>
    directions.get(row),
  );
  const actions = new Map<number, Action>();
  const words = new Set<string>();
  const groupNames = new Set([...groups.values()].filter((name) => !isAnyWord(name)));
  for (const row of rows) {
    plan.entry(
      `Row ${row.number}`,
      () => {
        const fields = fieldsOf(row);
        const word = fields.keyword('action');
        const action =
          actionNamed(word) ??
          skip(`The action is ${word ? quoted(word) : 'empty'}. Write allow, deny or pass.`);
        const denial = unreadOf(row).find(
          (cell) => actionNamed(cleanText(cell, 'cell')) === 'deny',
        );
        if (denial && action !== 'deny')
          skip(`Its action is ${word}, and another cell says ${quoted(denial)}.`);
        actions.set(row.number, action);
        words.add(word);
        readRules(plan, fields, SELF, groupNames);
      },
      row.number,
    );
  }
  if (words.has('pass')) {
    plan.warn(
      'Here "pass" leaves the decision to the security groups. Where it means "allow", as in pf, write that.',
    );
  }
  if (words.has('reject') || words.has('rejected'))
    plan.warn('A row that rejects will drop, with no answer to the sender.');

  const { rules, notes } = plan.finish('spreadsheet');
  if (rules.length === 0 && notes.every(({ level }) => level === 'warning')) {
    throw new ImportError('The file has headings, and no rules.');
  }
  return {
    notes,
    rules: rules.map((rule) => ({ ...rule, action: actions.get(rule.place.order) as Action })),
  };
}

/** A policy has one scope, so rows that were written for one group must not come to bind others. */
function inScope(
  plan: PlanBuilder,
  rows: readonly Row[],
  groups: ReadonlyMap<Row, string>,
  chosen: string | undefined,
): readonly Row[] {
  const names = [...new Set(groups.values())].filter((name) => !isAnyWord(name));
  if (names.length === 0) return rows;
  const listed = (some: string[]): string =>
    some
      .slice(0, GROUPS_NAMED)
      .map((name) => quoted(name))
      .join(', ') + (some.length > GROUPS_NAMED ? ' and others' : '');
  if (chosen === undefined || !names.includes(chosen)) {
    throw new ImportError(
      `The rows are for ${listed(names)}. Choose one as the policy's security group; or, to apply every row to the policy's whole scope, remove the column of groups.`,
      'needs-group',
    );
  }
  const others = names.filter((name) => name !== chosen);
  if (others.length > 0) {
    plan.warn(
      `The rows for ${listed(others)} are left out. Import each group as a policy of its own.`,
    );
  }
  return rows.filter((row) => groups.get(row) === chosen || isAnyWord(groups.get(row) ?? ''));
}
