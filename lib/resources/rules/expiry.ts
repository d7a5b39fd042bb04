import type { Actor } from '@/lib/auth/permissions';
import { kysely } from '@/lib/db/query';
import { authorize } from '@/lib/model/access';
import { announceDelete } from '@/lib/model/announce';
import type { Read, Write } from '@/lib/model/context';
import type { SecurityGroupRule } from '@/lib/model/schemas/rules';

import { reviseGroups } from './create';
import { presentRule } from './read';

/** Who removes expired rules, as the activity log names it. No user can have this id. */
export const EXPIRY: Actor = {
  userId: 'expiry',
  userName: 'Portcullis',
  projectId: '',
  projectName: '',
  role: 'admin',
};

/** For each project with a rule that expires, when its first does; the soonest first. Null stands for the operator policies. */
export async function nextExpiries({
  db,
}: Read): Promise<{ projectId: string | null; at: Date }[]> {
  const query = kysely(db);
  const rules = query
    .selectFrom('securitygrouprules')
    .select((eb) => [eb.ref('project_id').$castTo<string | null>().as('projectId'), 'expires_at'])
    .unionAll(
      query
        .selectFrom('operator_rules')
        .select((eb) => [eb.lit(null).as('projectId'), 'expires_at']),
    );
  return query
    .selectFrom(rules.as('rule'))
    .select(({ fn }) => ['projectId', fn.min('expires_at').$notNull().as('at')])
    .where('expires_at', 'is not', null)
    .groupBy('projectId')
    .orderBy('at')
    .execute();
}

/** Looks only once it holds the lock: another server may have been first, or a user added time. */
export async function removeExpiredRules(
  write: Write,
  projectId: string,
): Promise<SecurityGroupRule[]> {
  authorize(write, 'policy:write');
  await write.lock(projectId);
  const where = { project_id: projectId, expires_at: { lte: new Date() } };
  const rules = (await write.db.rule.findMany({ where })).map(presentRule);
  await write.db.rule.deleteMany({ where });
  await reviseGroups(write, [...new Set(rules.map((rule) => rule.security_group_id))]);
  for (const rule of rules) announceDelete(write, 'rule', rule);
  return rules;
}
