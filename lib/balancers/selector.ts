import { z } from 'zod';

import { labels, list, word } from './fields';

/** A selector is judged once for each Ingress, or for each node. */
const MOST_BYTES = 16_384;

const expression = z
  .strictObject({
    key: z.string(),
    operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist']),
    values: list(word),
  })
  .refine(({ operator, values }) => operator.endsWith('In') === values.length > 0, {
    path: ['values'],
    message: 'In and NotIn need values, and the other operators take none',
  });

/** Strict, since a selector with a misspelt field would select everything. */
export const labelSelector = z
  .strictObject({
    matchLabels: labels,
    matchExpressions: list(expression),
  })
  .refine((selector) => JSON.stringify(selector).length <= MOST_BYTES, 'is longer than 16 KiB');

export type Selector = z.output<typeof labelSelector>;

export function keysOf({ matchLabels, matchExpressions }: Selector): string[] {
  return [...Object.keys(matchLabels), ...matchExpressions.map(({ key }) => key)];
}

export function selects(selector: Selector, given: Readonly<Record<string, string>>): boolean {
  const held = new Map(Object.entries(given));
  return (
    Object.entries(selector.matchLabels).every(([key, value]) => held.get(key) === value) &&
    selector.matchExpressions.every(({ key, operator, values }) => {
      const value = held.get(key);
      const isHeld = value !== undefined && (values.length === 0 || values.includes(value));
      return isHeld === (operator === 'In' || operator === 'Exists');
    })
  );
}
