import { z } from 'zod';

import { type ErrorCode, type FieldProblem, fieldError, ServiceError } from './errors';

const PROBLEMS_SHOWN = 10;

/** PostgreSQL cannot store a NUL or half a surrogate pair, and OVSDB hangs up on either. */
export function isStorable(value: string): boolean {
  return !/[\0\p{Surrogate}]/u.test(value);
}

/** A name, description, tag or other text that a user wrote. */
export const text = z
  .string()
  .max(255)
  .refine(isStorable, 'must not hold a NUL or a broken Unicode character');

/** Neutron's clients also send "true", "False", 1 and 0. */
export const flag = z.union([
  z.boolean(),
  z.stringbool({ truthy: ['true', '1'], falsy: ['false', '0'] }),
  z.literal([0, 1]).transform(Boolean),
]);

export const uuid = z.guid('must be an id in UUID form').toLowerCase();

/** Checks a list only up to its first bad item. Describing a million of them would take seconds. */
export function upToFirstFault<List extends z.ZodArray<z.ZodType>>(
  list: List,
): z.ZodType<z.output<List>> {
  return z.preprocess((given) => {
    if (!Array.isArray(given)) return given;
    const fault = given.findIndex((item) => !list.element.safeParse(item).success);
    return fault < 0 ? given : given.slice(0, fault + 1);
  }, list);
}

/** Parses input, or refuses it naming each bad field and its cause. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  code: ErrorCode = 'HTTPBadRequest',
): z.output<Schema> {
  const result = schema.safeParse(input, { error: describeIssue });
  if (result.success) return result.data;

  const fields = result.error.issues.flatMap(toFieldProblems).slice(0, PROBLEMS_SHOWN);
  const sentences = fields.map(
    ({ field, message }) => `Invalid input${field && ` for ${field}`}: ${message}.`,
  );
  throw new ServiceError(code, sentences.join(' '), { fields });
}

export function checkLimit(field: string, count: number, limit: number, what: string): void {
  if (count <= limit) return;
  throw fieldError('LimitExceeded', field, `The limit is ${limit} ${what}; this needs ${count}.`);
}

function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'is required';
  if (issue.code === 'invalid_type') return `must be of type ${issue.expected}`;
  if (issue.code === 'invalid_value') return `must be ${issue.values.join(' or ')}`;
  if (issue.code === 'invalid_union') return 'has the wrong type or form';
  if (issue.code === 'too_big' && issue.origin === 'string') {
    return `must have at most ${issue.maximum} characters`;
  }
  return undefined;
}

function toFieldProblems(issue: z.core.$ZodIssue): FieldProblem[] {
  if (issue.code !== 'unrecognized_keys') {
    return [{ field: z.core.toDotPath(issue.path), message: issue.message }];
  }
  return issue.keys.slice(0, PROBLEMS_SHOWN).map((key) => ({
    field: z.core.toDotPath([...issue.path, key.slice(0, 60)]),
    message: 'is unknown or cannot be set here',
  }));
}

export function firstRepeat(values: readonly string[]): string | undefined {
  const seen = new Set<string>();
  return values.find((value) => seen.size === seen.add(value).size);
}

/** Names the first few values for a message, and counts the rest. */
export function listBriefly(values: readonly string[]): string {
  const rest = values.length - PROBLEMS_SHOWN;
  return values.slice(0, PROBLEMS_SHOWN).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
