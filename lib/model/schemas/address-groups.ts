import { z } from 'zod';

import { upToFirstFault } from '../validate';
import { labels, standardInput, standardOutput } from './standard';

const addresses = upToFirstFault(z.array(z.string())).describe(
  'Prefixes or single addresses, IPv4 or IPv6',
);

export const addressEntries = z.strictObject({ addresses });
export const addressGroupCreate = z.strictObject({
  ...standardInput,
  addresses: addresses.nullish().describe('Prefixes, each with its length'),
});
export const addressGroupUpdate = z.strictObject(labels);

export const addressGroupOutput = standardOutput.extend({
  name: z.string(),
  shared: z.boolean().describe("True when it is shared with the caller's project"),
  addresses: z.array(z.string()),
});

export type AddressGroup = z.infer<typeof addressGroupOutput>;
