import { CsvError, parse } from 'csv-parse/sync';

import { directionNamed } from './cells';
import { headingKey } from './fields';
import { countOf } from './json';
import { ImportError, type ImportLimits, overLimit } from './plan';

export interface Table {
  headings: string[];
  /** Numbered as a spreadsheet numbers them. Empty rows and repeats of the headings are gone. */
  rows: { number: number; cells: string[] }[];
}

const DELIMITERS = [',', ';', '\t', '|'];
const LINES_BEFORE_HEADINGS = 50;
const LONGEST_HEADING_LINE = 20_000;
const FEWEST_KNOWN_HEADINGS = 2;
const CELLS_PER_ROW = 25;
const FEWEST_CELLS_IN_RULE = 3;

const OPTIONS = {
  record_delimiter: '\n',
  relax_column_count: true,
  relax_quotes: true,
  skip_empty_lines: true,
  trim: true,
} as const;

/** Finds the headings, below any titles, and the delimiter with them. Undefined if there are none. */
export function readTable(
  text: string,
  isKnown: (key: string) => boolean,
  limits: ImportLimits,
): Table | undefined {
  const found = findHeadings(text, isKnown);
  if (!found) return undefined;
  const { delimiter, line, offset, headings } = found;
  refuseRulesAbove(text.slice(0, offset), delimiter);
  const body = text.slice(offset);
  const { importRules } = limits;
  if (countOf('\n', body) > 2 * importRules + 1) throw overLimit(importRules, 'rows in one import');
  if (countOf(delimiter, body) > importRules * CELLS_PER_ROW) {
    throw overLimit(importRules * CELLS_PER_ROW, 'cells in one import');
  }

  const rows: Table['rows'] = [];
  const keys = headings.map(headingKey);
  const isHeading = (cell: string, at: number): boolean => headingKey(cell) === (keys[at] ?? '');
  let number = line;
  try {
    parse(body, {
      ...OPTIONS,
      delimiter,
      on_record(cells: string[], { records, empty_lines }) {
        number = line + records + empty_lines;
        const isBlank = cells.every((cell) => /^[\s+=:-]*$/.test(cell));
        if (isBlank || cells.every(isHeading)) return null;
        if (!looksLikeRule(cells) && countKnown(cells, isKnown) >= FEWEST_CELLS_IN_RULE) {
          throw new ImportError(`Row ${number} has other headings. Give each table its own file.`);
        }
        rows.push({ number, cells });
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new ImportError(`After row ${number}, a cell's quotation marks do not pair up.`);
  }
  return { headings, rows };
}

/** They would pass for titles. Sorting a sheet with its headings leaves some there. */
function refuseRulesAbove(titles: string, delimiter: string): void {
  const at = titles
    .split('\n')
    .findIndex((line) => !line.startsWith('#') && looksLikeRule(cellsOf(line, delimiter)));
  if (at < 0) return;
  throw new ImportError(
    `Row ${at + 1} looks like a rule, and the headings are below it. Keep one row of headings, on top.`,
  );
}

function looksLikeRule(cells: readonly string[]): boolean {
  return cells.filter(Boolean).length >= FEWEST_CELLS_IN_RULE && cells.some(directionNamed);
}

interface Found {
  headings: string[];
  delimiter: string;
  /** How many lines come before the headings, and how many characters. */
  line: number;
  offset: number;
}

function findHeadings(text: string, isKnown: (key: string) => boolean): Found | undefined {
  let best: Found | undefined;
  let bestCount = FEWEST_KNOWN_HEADINGS - 1;
  let offset = 0;
  text.split('\n', LINES_BEFORE_HEADINGS).forEach((content, line) => {
    for (const delimiter of DELIMITERS) {
      const headings = cellsOf(content, delimiter);
      const count = countKnown(headings, isKnown);
      if (count > bestCount) [best, bestCount] = [{ headings, delimiter, line, offset }, count];
    }
    offset += content.length + 1;
  });
  return best;
}

function countKnown(cells: readonly string[], isKnown: (key: string) => boolean): number {
  return new Set(cells.map(headingKey).filter(isKnown)).size;
}

function cellsOf(line: string, delimiter: string): string[] {
  if (line.length > LONGEST_HEADING_LINE || !line.includes(delimiter)) return [];
  try {
    return parse(line, { ...OPTIONS, delimiter })[0] ?? [];
  } catch {
    return [];
  }
}
