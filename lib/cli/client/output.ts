import { Option } from 'commander';
import { Scalar, stringify } from 'yaml';

const FORMATS = ['table', 'json', 'yaml'] as const;

export type OutputFormat = (typeof FORMATS)[number];

export interface OutputOptions {
  output: OutputFormat;
}

export type Cell = string | number | boolean | null | undefined;

/** Characters that move the cursor, start an escape sequence or reorder a line. */
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

export function outputOption(): Option {
  return new Option('-o, --output <format>', 'how to print').choices(FORMATS).default('table');
}

/** Spells out control characters, newlines too, so that a user's text cannot drive a terminal. */
export function harmless(text: string): string {
  return text.replace(UNSAFE, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** The same for a whole output, whose own line breaks stay. */
export function harmlessLines(text: string): string {
  return text.split('\n').map(harmless).join('\n');
}

/** Lines up rows in columns. Give the headings, if any, as the first row. */
export function table(rows: readonly (readonly Cell[])[]): string {
  const texts = rows.map((row) => row.map((cell) => harmless(String(cell ?? ''))));
  const widths: number[] = [];
  for (const row of texts) {
    row.forEach((text, column) => (widths[column] = Math.max(widths[column] ?? 0, text.length)));
  }
  const pad = (text: string, column: number): string => text.padEnd(widths[column] ?? 0);
  return texts.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

/** In JSON and YAML, control characters become escapes that read back as the same text. */
export function render(format: OutputFormat, data: unknown, asTable: () => string): string {
  if (format === 'table') return harmlessLines(asTable());
  return harmlessLines(format === 'json' ? JSON.stringify(data, null, 2) : toYaml(data));
}

export function print(format: OutputFormat, data: unknown, asTable: () => string): void {
  console.log(render(format, data, asTable));
}

export function printWarnings(warnings: readonly string[]): void {
  for (const warning of warnings) console.error(`Warning: ${harmless(warning)}`);
}

function toYaml(data: unknown): string {
  // Only double quotes give an escape its meaning.
  const quoteUnsafe = (_: unknown, value: unknown): unknown =>
    typeof value === 'string' && harmless(value) !== value
      ? Object.assign(new Scalar(value), { type: Scalar.QUOTE_DOUBLE })
      : value;
  return stringify(data, quoteUnsafe, { aliasDuplicateObjects: false, lineWidth: 0 }).trimEnd();
}
