import { z } from 'zod';

import type { Quarantine } from '@/lib/policy/operator/policy';
import { formatPrefix, networkOf, storedPrefix } from '@/lib/policy/prefix';

import { text } from '../validate';
import { ipPrefix } from './addresses';

const MOST_SOURCES = 16;

const source = ipPrefix
  .refine(({ length }) => length > 0, 'must be narrower than anywhere')
  .transform((prefix) => formatPrefix(networkOf(prefix)));

export const quarantineInput = z.strictObject({
  reason: text.trim().min(1, 'must not be empty').describe("The project's members read it"),
  allow: z
    .preprocess(
      (given) => (typeof given === 'string' ? [given] : (given ?? [])),
      z.array(source).max(MOST_SOURCES, `must have at most ${MOST_SOURCES} prefixes`),
    )
    .transform((prefixes) => [...new Set(prefixes)])
    .describe('A forensic source that may still connect to it: a prefix, or a list of them'),
});

export const quarantineOutput = z.object({
  reason: z.string(),
  allow: z.array(z.string()),
  since: z.iso.datetime(),
});

export type ShownQuarantine = z.infer<typeof quarantineOutput>;

/** Selects what `quarantineOf` needs of an interface's row. */
export const QUARANTINE_COLUMNS = { quarantined_at: true, quarantine_allow: true } as const;

/** From an interface's row, or from the interface as it is shown. */
export function quarantineOf(
  port:
    | { quarantined_at: Date | null; quarantine_allow: readonly string[] }
    | { quarantine?: ShownQuarantine },
): Quarantine | undefined {
  const allow =
    'quarantined_at' in port
      ? port.quarantined_at && port.quarantine_allow
      : port.quarantine?.allow;
  return allow ? { allow: allow.map(storedPrefix) } : undefined;
}
