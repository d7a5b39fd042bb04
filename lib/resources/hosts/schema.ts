import { z } from 'zod';

import { deviceName } from '@/lib/formats/port-security/fields';
import { text, uuid } from '@/lib/model/validate';

const hostName = text.regex(
  /^[a-z\d]([a-z\d._-]*[a-z\d])?$/i,
  'must be a host name: letters and digits, with dots, dashes or underscores between them',
);

export const hostCreate = z.strictObject({
  name: hostName.describe("What an interface's binding:host_id names. It cannot be changed"),
  description: text.optional(),
});

export const mappingInput = z.strictObject({ network_id: uuid, bridge: deviceName });

export const hostOutput = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string(),
  token_issued_at: z.iso.datetime().nullable().describe('Null while the host has no token'),
  mappings: z.array(
    z.object({
      network_id: z.string(),
      bridge: z.string(),
      is_closed: z
        .boolean()
        .describe(
          'A new port with no guard is to pass nothing. False where an adoption made the mapping',
        ),
    }),
  ),
  created_at: z.iso.datetime(),
});

export const enrolmentOutput = z.object({
  host: hostOutput,
  token: z.string().describe('Shown only this once'),
});

export type Host = z.infer<typeof hostOutput>;
export type Enrolment = z.infer<typeof enrolmentOutput>;
