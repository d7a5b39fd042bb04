import { quoted } from '@/lib/policy/parsed';
import type { Action } from '@/lib/policy/rule';

import { revertCsvGuard } from '../csv';
import { PlanBuilder, skip } from './builder';
import { actionNamed, directionNamed, isAnyWord, readDirection } from './cells';
import { findColumns, isSpreadsheetHeading } from './columns';
import { decodeFile } from './decode';
import { Fields } from './fields';
import { ImportError, type ImportLimits, type Note, overLimit, type PlannedRule } from './plan';
import { withoutFence } from './read';
import { readRules, SWITCHED_OFF, TOO_MANY_CELLS } from './spreadsheet';
import { type DirectedRow, findOrderColumns, inOrder } from './spreadsheet-order';
import { readTable, type Table } from './table';

interface RuleRow extends DirectedRow {
  fields: Fields;
  /** The cells of the columns that are not known. */
  unread: string[];
  /** Absent when it is for every interface. */
  group?: string;
}

export interface PolicyPlan {
  /** In the order in which they are tried. Their ids hold the file's own words. */
  rules: (PlannedRule & { action: Action })[];
  /** A row that is `skipped` could not be read. Without it the others would mean something else. */
  notes: Note[];
}

/** Stands for the policy's own group as a remote. No cell can hold it. */
export const SELF = '\0self';

const ABOUT_NO_RULE: readonly string[] = ['group', 'groupId', 'stateful', 'description'];
/** A spreadsheet's error, such as #REF!, or a rule's number. */
const NO_COMMENT = /^#(\d+|#+|N\/[AV]|\S+[!?])$/;
const GROUPS_NAMED = 5;

const CAUTIONS: readonly [RegExp, string][] = [
  [
    /^pass$/i,
    'Here "pass" leaves the decision to the security groups. Where it means "allow", as in pf, write that.',
  ],
  [/^reject(ed)?$/i, 'A row that rejects will drop, with no answer to the sender.'],
];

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
  const rows = findRuleRows(plan, table);
  const groupNames = new Set(rows.flatMap((row) => row.group ?? []));
  const ordered = inOrder(plan, table.headings, inScope(plan, rows, [...groupNames], group));
  const actions = new Map<number, Action>();
  for (const row of ordered) {
    const read = (): void => {
      actions.set(row.number, readAction(row));
      readRules(plan, row.fields, SELF, groupNames);
    };
    plan.entry(`Row ${row.number}`, read, row.number);
  }
  for (const [word, caution] of CAUTIONS) {
    if (ordered.some(({ cells }) => cells.some((cell) => word.test(cell)))) plan.warn(caution);
  }

  const { rules, notes } = plan.finish('spreadsheet');
  if (rules.length === 0 && notes.every(({ level }) => level === 'warning')) {
    throw new ImportError('The file has headings, and no rules.');
  }
  return {
    notes,
    rules: rules.map((rule) => ({ ...rule, action: actions.get(rule.place.order) as Action })),
  };
}

/** Leaves out comments, captions and what is switched off. */
function findRuleRows(plan: PlanBuilder, { headings, rows }: Table): RuleRow[] {
  const numbered = findOrderColumns(headings);
  const others = headings.map((heading, at) => (numbered.includes(at) ? '' : heading));
  const columns = findColumns(plan, others);
  if (!columns.has('action')) {
    throw new ImportError('No column is headed "action", and that is never guessed. Add it.');
  }
  const positions = new Set([...columns.values(), ...numbered]);
  const width = headings.findLastIndex(Boolean) + 1;
  const startsWithFreeText = !positions.has(0) || columns.get('description') === 0;

  const found: RuleRow[] = [];
  for (const { number, cells } of rows) {
    const read = (): void => {
      // Without a row that denies or passes, the rows below it would decide what it kept from them.
      const action = actionNamed(cells[columns.get('action') ?? -1]?.trim() ?? '');
      const shields = action === 'deny' || action === 'pass';
      if (cells[0]?.startsWith('#'))
        return passOverComment(plan, cells, shields && startsWithFreeText);
      const values = [...columns].map(
        ([column, at]) => [column, revertCsvGuard(cells[at] ?? '')] as const,
      );
      const fields = new Fields(new Map(values));
      if (isCaption(cells, fields)) return plan.warn('It holds no rule.');
      const unread = cells.filter((_, at) => !positions.has(at));
      const switchedOff = unread.find((cell) => SWITCHED_OFF.test(cell));
      if (fields.flag('enabled') === false || (switchedOff && action === 'allow')) {
        return plan.warn('It is marked as not enabled, and is left out.');
      }
      if (switchedOff) {
        skip(
          `A column that is not read says ${quoted(switchedOff)}. If that is of the rule, remove the row, and otherwise the column.`,
        );
      }
      if (cells.slice(width).some(Boolean)) skip(TOO_MANY_CELLS);
      const direction = readDirection(fields.keyword('direction'));
      found.push({ number, cells, fields, unread, direction, group: readGroup(fields) });
    };
    plan.entry(`Row ${number}`, read, number);
  }
  return found;
}

function passOverComment(plan: PlanBuilder, cells: readonly string[], isInDoubt: boolean): void {
  const [first = ''] = cells;
  if (!cells.some(directionNamed)) return;
  if (isInDoubt || NO_COMMENT.test(first)) {
    skip(`It starts with ${quoted(first)}, and may be a rule or a comment. Mend or remove it.`);
  }
  plan.warn('It starts with #, so its rule is not read.');
}

function isCaption(cells: readonly string[], fields: Fields): boolean {
  const [first = '', second] = cells.filter(Boolean);
  if (second) return fields.keys().every((key) => ABOUT_NO_RULE.includes(key) || !fields.text(key));
  const hasAction = first.split(/[,;|\t]/).some((part) => actionNamed(part.trim()));
  return hasAction ? skip('It has an action, and only one cell. Check its separators.') : true;
}

function readGroup(fields: Fields): string | undefined {
  if (!fields.has('group') && !fields.has('groupId')) return undefined;
  const name = fields.text('group') || fields.text('groupId');
  if (name === '') skip('Its group is empty. For every interface, write "any".');
  return isAnyWord(name) ? undefined : name;
}

function readAction({ fields, unread }: RuleRow): Action {
  const word = fields.keyword('action');
  const action = actionNamed(word);
  if (!action) skip(`The action is ${word ? quoted(word) : 'empty'}. Write allow, deny or pass.`);
  const denial = action !== 'deny' && unread.find((cell) => actionNamed(cell) === 'deny');
  return denial ? skip(`Its action is ${word}, and another cell says ${quoted(denial)}.`) : action;
}

/** A policy has one scope, so rows that were written for one group must not come to bind others. */
function inScope(
  plan: PlanBuilder,
  rows: RuleRow[],
  names: string[],
  chosen: string | undefined,
): RuleRow[] {
  if (names.length === 0) return rows;
  const listed = (some: string[]): string =>
    some
      .slice(0, GROUPS_NAMED)
      .map((name) => quoted(name))
      .join(', ') + (some.length > GROUPS_NAMED ? ' and others' : '');
  if (chosen === undefined || !names.includes(chosen)) {
    const remedy =
      "Choose one as the policy's security group; or, to apply every row to the policy's whole scope, remove the column of groups.";
    throw new ImportError(`The rows are for ${listed(names)}. ${remedy}`, 'needs-group');
  }
  const others = names.filter((name) => name !== chosen);
  if (others.length > 0) {
    plan.warn(`The rows for ${listed(others)} are left out. Each group needs a policy of its own.`);
  }
  return rows.filter(({ group = chosen }) => group === chosen);
}
