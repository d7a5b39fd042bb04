import { z } from 'zod';

import type { Problem } from './problems';
import type { FieldPath, SourceDocument } from './read';

export type Checked<Value, Fault = Problem> =
  { ok: true; value: Value } | { ok: false; problems: Fault[] };

interface FieldFault {
  path: FieldPath;
  field: string;
  message: string;
}

const FAULTS_KEPT = 50;

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  array: 'a list',
  object: 'a mapping of fields',
  record: 'a mapping',
  boolean: 'true or false',
  number: 'a number',
  int: 'a whole number',
};

/** Checks a document against its kind, and says on which line each fault is. */
export function checkDocument<Schema extends z.ZodType>(
  schema: Schema,
  { file, value, lineOf }: SourceDocument,
): Checked<z.output<Schema>> {
  const checked = checkValue(schema, value);
  if (checked.ok) return checked;
  const problems = checked.problems.map(({ path, ...fault }) => ({
    file,
    line: lineOf(path),
    ...fault,
  }));
  return { ok: false, problems: problems.sort((a, b) => a.line - b.line) };
}

/** The same check and wording, for a value that came from no file. */
export function checkValue<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
): Checked<z.output<Schema>, FieldFault> {
  const result = schema.safeParse(value, { error: describeIssue });
  if (result.success) return { ok: true, value: result.data };
  return { ok: false, problems: result.error.issues.slice(0, FAULTS_KEPT).flatMap(toFaults) };
}

function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'is required';
  if (issue.input === null) return 'is empty; give it a value or leave it out';
  if (issue.code === 'invalid_value') return `must be ${issue.values.join(' or ')}`;
  if (issue.code === 'invalid_union') return 'has the wrong type or form';
  if (issue.code !== 'invalid_type') return undefined;
  const needsQuotes = issue.expected === 'string' && typeof issue.input !== 'object';
  const hint = needsQuotes ? '; put it in quotes' : '';
  return `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}${hint}`;
}

function toFaults(issue: z.core.$ZodIssue): FieldFault[] {
  if (issue.code !== 'unrecognized_keys') return [fault(issue.path, issue.message)];
  return issue.keys.slice(0, FAULTS_KEPT).map((key) => {
    const hint = /[^\x20-\x7e]/.test(key) ? '; its name has a character that is not ASCII' : '';
    return fault([...issue.path, key], `is not a known field${hint}`);
  });
}

function fault(path: FieldPath, message: string): FieldFault {
  return { path, field: z.core.toDotPath(path).slice(0, 120), message };
}
