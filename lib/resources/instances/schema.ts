import { z } from 'zod';

import { INSTANCE_LIMITS, instanceFields } from '@/lib/formats/port-security/instance';

/** What is left out stays as it is, and null restores the default. */
export const instanceChanges = z
  .strictObject({
    instance_id: instanceFields.id.nullable(),
    hostname: instanceFields.hostname.nullable(),
    availability_zone: instanceFields.availabilityZone.nullable(),
    ssh_keys: instanceFields.sshKeys,
    user_data: instanceFields.userDataBase64
      .nullable()
      .describe(`Base64, of at most ${INSTANCE_LIMITS.userDataBytes} bytes`),
    revision_number: z.int().nonnegative().describe('Refuses the change if it has moved on'),
  })
  .partial();

export const instanceOutput = z.object({
  interface_id: z.string(),
  instance_id: z.string().nullable().describe("If null, the interface's id is served"),
  hostname: z.string().nullable().describe('If null, one is made from the address'),
  availability_zone: z.string().nullable(),
  ssh_keys: z.array(z.string()),
  user_data_bytes: z.int(),
  revision_number: z.int(),
});

/** It holds no secret. */
export type Instance = z.infer<typeof instanceOutput>;
