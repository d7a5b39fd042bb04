export type CsvCell = string | number | boolean | null | undefined;

export function writeCsv(rows: readonly (readonly CsvCell[])[]): string {
  return rows.map((cells) => `${cells.map(csvCell).join(',')}\r\n`).join('');
}

/** Takes out the apostrophes that `writeCsv` put in. */
export function revertCsvGuard(cell: string): string {
  return cell.replace(/(^|[;\t\r\n])'(?=[\s"]*[=+\-@＝＋－＠])/g, '$1').replace(/^'#/, '#');
}

/**
 * Spreadsheets run text that starts like a formula even inside quotes, unless an apostrophe comes
 * first. Some locales split at semicolons, so what follows one is guarded too. So is a
 * leading #, which would make the row a comment.
 */
function csvCell(value: CsvCell): string {
  if (typeof value !== 'string') return String(value ?? '');
  const inert = value.replace(/(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'").replace(/^#/, "'#");
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
