import { z } from 'zod';

import { flag } from '../validate';
import { ruleOutput } from './rules';
import { labels, standardInput, standardOutput } from './standard';

export const securityGroupCreate = z.strictObject({ ...standardInput, stateful: flag.optional() });
export const securityGroupUpdate = z.strictObject({ ...labels, stateful: flag.optional() });

export const securityGroupOutput = standardOutput.extend({
  name: z.string(),
  stateful: z.boolean(),
  shared: z.boolean().describe("True when it is shared with the caller's project"),
  security_group_rules: z.array(ruleOutput),
});

export type SecurityGroup = z.infer<typeof securityGroupOutput>;
