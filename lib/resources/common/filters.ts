import { fieldError } from '@/lib/model/errors';
import { quoted } from '@/lib/policy/parsed';

/** Turns the values given for one query parameter into a condition. Repeats are alternatives. */
export type Filter = (values: string[], key: string) => object;

const LARGEST_INTEGER = 2 ** 31 - 1;
const NOTHING = { id: { in: [] } };

export function textFilter(column?: string): Filter {
  return (values, key) => ({ [column ?? key]: { in: values } });
}

export function choiceFilter(choices: readonly string[]): Filter {
  return (values, key) => ({
    [key]: {
      in: choices.filter((choice) => values.some((v) => v.toLowerCase() === choice.toLowerCase())),
    },
  });
}

export const integerFilter: Filter = (values, key) => ({
  [key]: { in: values.map((value) => readInteger(value, key)) },
});

/** By default it tests the column of the same name. */
export function flagFilter(whenTrue?: object): Filter {
  return (values, key) => {
    const condition = whenTrue ?? { [key]: true };
    return { OR: values.map((value) => (readFlag(value, key) ? condition : { NOT: condition })) };
  };
}

/** For `status`, which is ACTIVE where the condition holds and DOWN elsewhere. */
export function statusFilter(whenActive: () => object): Filter {
  return (values) => {
    const [active, down] = [values.includes('ACTIVE'), values.includes('DOWN')];
    if (active === down) return active ? {} : NOTHING;
    return active ? whenActive() : { NOT: whenActive() };
  };
}

/** For an attribute that has the same value on every object. */
export function constantFilter(constant: string | boolean): Filter {
  return (values, key) => {
    const given = typeof constant === 'boolean' ? values.map((v) => readFlag(v, key)) : values;
    return given.some((value) => value === constant) ? {} : NOTHING;
  };
}

export const OWNER_FILTERS: Record<string, Filter> = {
  id: textFilter(),
  project_id: textFilter(),
  tenant_id: textFilter('project_id'),
};

export const STANDARD_FILTERS: Record<string, Filter> = {
  ...OWNER_FILTERS,
  description: textFilter(),
  revision_number: integerFilter,
  changed_since: (values, key) => ({
    OR: values.map((value) => ({ updated_at: { gte: readTime(value, key) } })),
  }),
  tags: (values) => ({ tags: { hasEvery: splitTags(values) } }),
  'tags-any': (values) => ({ tags: { hasSome: splitTags(values) } }),
  'not-tags': (values) => ({ NOT: { tags: { hasEvery: splitTags(values) } } }),
  'not-tags-any': (values) => ({ NOT: { tags: { hasSome: splitTags(values) } } }),
};

export const STANDARD_SORT_KEYS = [
  'id',
  'project_id',
  'tenant_id',
  'description',
  'revision_number',
  'created_at',
  'updated_at',
];

export function badFilter(key: string, value: string, expected: string): never {
  throw fieldError(
    'HTTPBadRequest',
    key,
    `The filter ${key} takes ${expected}, not ${quoted(value)}.`,
  );
}

function splitTags(values: string[]): string[] {
  return values.flatMap((value) => value.split(','));
}

export function readInteger(value: string, key: string): number {
  const isInteger = /^\d+$/.test(value) && Number(value) <= LARGEST_INTEGER;
  return isInteger ? Number(value) : badFilter(key, value, 'a whole number');
}

function readFlag(value: string, key: string): boolean {
  if (/^(true|1)$/i.test(value)) return true;
  return /^(false|0)$/i.test(value) ? false : badFilter(key, value, 'true or false');
}

export function readTime(value: string, key: string): Date {
  // Neutron reads a time without a zone as UTC; JavaScript would read it as local.
  const time = new Date(/T[\d:.]+$/.test(value) ? `${value}Z` : value);
  // PostgreSQL has no year 0, and a zone can carry a time into it, or past 9999.
  const year = time.getUTCFullYear();
  const isTime = /^\d{4}-\d\d-\d\d(T|$)/.test(value) && year >= 1 && year <= 9999;
  return isTime ? time : badFilter(key, value, 'a time such as 2026-01-02T03:04:05Z');
}
