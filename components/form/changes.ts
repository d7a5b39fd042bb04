/** A field that someone else changed while the form was open. */
export interface FieldChange {
  label: string;
  how: string;
}

export type Describe<Values> = (name: keyof Values, value: unknown) => string | undefined;

const ITEMS_SHOWN = 10;

export function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

export function changesBetween<Values extends object>(
  before: Values,
  after: Values,
  describe?: Describe<Values>,
): FieldChange[] {
  return (Object.keys(after) as (keyof Values & string)[])
    .filter((name) => !isSame(before[name], after[name]))
    .map((name) => ({
      label: sentence(name.replace(/_|(?=[A-Z])/g, ' ').toLowerCase()),
      how: tell(before[name], after[name], (value) => describe?.(name, value) ?? show(value)),
    }));
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function tell(before: unknown, after: unknown, word: (value: unknown) => string): string {
  if (!Array.isArray(before) || !Array.isArray(after)) return `${word(before)} → ${word(after)}`;
  const parts = Object.entries({ added: without(after, before), removed: without(before, after) })
    .filter(([, items]) => items.length > 0)
    .map(([verb, items]) => `${verb} ${word(items)}`);
  return parts.join('; ') || 'reordered';
}

function without(items: readonly unknown[], others: readonly unknown[]): unknown[] {
  const known = new Set(others);
  return items.filter((item) => !known.has(item));
}

function show(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  if (!Array.isArray(value)) return String(value ?? '') || 'empty';
  const rest = value.length - ITEMS_SHOWN;
  return value.slice(0, ITEMS_SHOWN).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
