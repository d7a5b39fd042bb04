import { z } from 'zod';

import { flag, text, uuid } from '../validate';
import { labels, owner, standardOutput } from './standard';

export const LOGGABLE_TYPE = 'security_group';
const EVENTS = ['ALL', 'ACCEPT', 'DROP'] as const;

export const logUpdate = z.strictObject({ ...labels, enabled: flag.optional() });

export const logCreate = logUpdate.extend({
  ...owner,
  resource_type: text.describe(`Only ${LOGGABLE_TYPE}`),
  resource_id: uuid.nullish().describe('A security group, whose members are selected'),
  target_id: uuid
    .nullish()
    .describe("An interface. With neither, the log's whole project is selected"),
  event: z.enum(EVENTS).default('ALL'),
});

export const logOutput = standardOutput.omit({ tags: true, managed_by: true }).extend({
  name: z.string(),
  resource_type: z.string(),
  resource_id: z.string().nullable(),
  target_id: z.string().nullable(),
  event: z.string(),
  enabled: z.boolean(),
});

export type Log = z.infer<typeof logOutput>;
