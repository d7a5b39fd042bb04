import { z } from 'zod';

import { FIRST_PORT, LAST_PORT } from '@/lib/policy/port-set';

import { upToFirstFault } from '../validate';
import { labels, standardInput, standardOutput } from './standard';

const OUT_OF_RANGE = `must be a whole number from ${FIRST_PORT} to ${LAST_PORT}`;

const port = z
  .union([z.number(), z.string().regex(/^\d+$/, OUT_OF_RANGE).transform(Number)])
  .pipe(z.int(OUT_OF_RANGE).min(FIRST_PORT, OUT_OF_RANGE).max(LAST_PORT, OUT_OF_RANGE));

const entry = z
  .strictObject({ port_range_min: port, port_range_max: port })
  .refine((range) => range.port_range_min <= range.port_range_max, {
    message: 'port_range_min must be <= port_range_max',
  });

const entries = upToFirstFault(z.array(entry));

export const portEntries = z.strictObject({ ports: entries });
export const portGroupCreate = z.strictObject({
  ...standardInput,
  ports: entries.optional(),
});
export const portGroupUpdate = z.strictObject(labels);

export const portGroupOutput = standardOutput.extend({
  name: z.string(),
  shared: z.boolean().describe('True when any share of it exists'),
  ports: z.array(z.object({ port_range_min: z.int(), port_range_max: z.int() })),
});

export type PortGroup = z.infer<typeof portGroupOutput>;
export type PortEntry = PortGroup['ports'][number];
