import { createHash } from 'node:crypto';

import { z } from 'zod';

export const FORMAT = 'portcullis-backup';
export const FORMAT_VERSION = 1;

export const header = z.object({
  format: z.literal(FORMAT),
  version: z.literal(FORMAT_VERSION),
  portcullis: z.string(),
  taken_at: z.string(),
  installation: z.string(),
  migrations: z.array(z.object({ name: z.string(), checksum: z.string() })).min(1),
});

/** Every line between the header and the checksum. Rows belong to the table named above them. */
export const entry = z.union([
  z.array(z.string().nullable()),
  z.object({ table: z.string(), columns: z.array(z.string()) }),
  z.object({ sequence: z.string(), last_value: z.string(), is_called: z.boolean() }),
]);

export const trailer = z.object({ sha256: z.string() });

export type Header = z.infer<typeof header>;
export type Entry = z.infer<typeof entry>;

/** Values in PostgreSQL's own text form, which every version reads back exactly. */
export type Row = (string | null)[];

/** One line of JSON for each value, and last the checksum of all the lines before it. */
export async function* encode(
  batches: AsyncIterable<readonly (Header | Entry)[]>,
): AsyncGenerator<string> {
  const hash = createHash('sha256');
  for await (const batch of batches) {
    const text = batch.map(lineOf).join('');
    hash.update(text);
    yield text;
  }
  yield lineOf({ sha256: hash.digest('hex') });
}

/** JSON leaves these two separators bare, and newer versions of Node end a line at them. */
function lineOf(value: object): string {
  const escape = (found: string): string => `\\u${found.charCodeAt(0).toString(16)}`;
  return `${JSON.stringify(value).replace(/[\u2028\u2029]/g, escape)}\n`;
}
