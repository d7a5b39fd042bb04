import { z } from 'zod';

export const name = z
  .string()
  .max(253, 'must have at most 253 characters')
  .regex(/^[a-z\d]([a-z\d.-]*[a-z\d])?$/, 'must be lower-case letters, digits, "-" and "."');

export const word = z.string().max(255, 'must have at most 255 characters');

/** Kubernetes writes an empty list as null. */
export function list<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.preprocess((given) => given ?? [], z.array(item));
}

/** People leave the quotes off `true`, a port or a JSON list. The meaning is plain all the same. */
export function textMap(isKept: (key: string) => boolean): z.ZodType<Record<string, string>> {
  const asText = (value: unknown): string =>
    typeof value === 'object' && value !== null ? JSON.stringify(value) : String(value ?? '');
  return z
    .record(z.string(), z.unknown())
    .nullish()
    .transform((given) => {
      const kept = Object.entries(given ?? {}).filter(([key]) => isKept(key));
      return Object.fromEntries(kept.sort().map(([key, value]) => [key, asText(value)]));
    });
}

export const labels = textMap(() => true);
