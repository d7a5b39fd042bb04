import { isOperator } from '@/lib/auth/permissions';
import type { Prisma } from '@/lib/db/database';
import type { Read } from '@/lib/model/context';
import { type Blocker, type ErrorCode, ServiceError } from '@/lib/model/errors';

const NAMED_IN_MESSAGE = 3;
const LISTED = 50;

/** Selects what `refuseIfUsed` needs of a user. */
export const USER_COLUMNS = { id: true, name: true, project_id: true } as const;

export interface User extends Blocker {
  project_id: string;
}

export function asUsers(kind: Blocker['kind'], rows: readonly Omit<User, 'kind'>[]): User[] {
  return rows.map((row) => ({ kind, ...row }));
}

/** Refuses a change while anything stands in its way. Other projects' objects are only counted. */
export function refuseIfUsed(
  { actor }: Read,
  users: readonly User[],
  refusal: { code: ErrorCode; subject: string; remedy: string },
): void {
  if (users.length === 0) return;
  const seen = users.filter((user) => isOperator(actor) || user.project_id === actor.projectId);
  const parts = seen
    .slice(0, NAMED_IN_MESSAGE)
    .map(({ kind, id, name }) => `${kind.replace('_', ' ')} ${name || id}`);
  if (seen.length > parts.length) parts.push(`${seen.length - parts.length} more`);

  const hidden = users.length - seen.length;
  if (hidden > 0) parts.push(`${hidden} ${hidden === 1 ? 'object' : 'objects'} in other projects`);

  const usedBy = new Intl.ListFormat('en').format(parts);
  const message = `${refusal.subject} is in use by ${usedBy}. ${refusal.remedy}`;
  const blockers = seen.slice(0, LISTED).map(({ kind, id, name }) => ({ kind, id, name }));
  throw new ServiceError(refusal.code, message, { blockers });
}

/** Refuses to delete a port group or an address group that any rule takes its values from. */
export async function refuseIfRulesName(
  read: Read,
  reference: { port_group_id: string } | { remote_address_group_id: string },
  refusal: { code: ErrorCode; subject: string },
): Promise<void> {
  await refuseIfPoliciesName(read, reference, refusal);
  const where = { rules: { some: reference } };
  const groups = await read.db.securityGroup.findMany({ where, select: USER_COLUMNS });
  const remedy = 'Change or delete the rules that name it first.';
  refuseIfUsed(read, asUsers('security_group', groups), { remedy, ...refusal });
}

/** A policy may name an object of a project that it does not bind, and that project does not learn which policy. */
export async function refuseIfPoliciesName(
  { db, actor }: Read,
  reference: Prisma.OperatorRuleWhereInput,
  refusal: { code: ErrorCode; subject: string },
): Promise<void> {
  const policies = await db.operatorPolicy.findMany({ where: { rules: { some: reference } } });
  if (policies.length === 0) return;
  const known = policies.find(
    ({ project_id }) => isOperator(actor) || project_id === null || project_id === actor.projectId,
  );
  const user = known ? `operator policy ${known.name}` : 'an operator policy';
  const message = `${refusal.subject} is in use by ${user}. An operator must change or delete the rules that name it first.`;
  throw new ServiceError(refusal.code, message);
}
