import { type Actor, isOperator } from '@/lib/auth/permissions';
import type { Prisma } from '@/lib/db/database';
import { authorize, byId, notFound } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import type { ShownOperatorPolicy, ShownOperatorRule } from '@/lib/model/schemas/operator-policies';
import { toSeconds } from '@/lib/model/schemas/standard';

const include = { rules: { orderBy: { position: 'asc' } } } satisfies Prisma.OperatorPolicyInclude;

type Row = Prisma.OperatorPolicyGetPayload<{ include: typeof include }>;

/** In the order in which they are tried: those that bind the actor's project; for an operator, all. */
export async function listOperatorPolicies(read: Read): Promise<ShownOperatorPolicy[]> {
  authorize(read, 'policy:read');
  const [where, orderBy] = [policiesVisibleTo(read.actor), { priority: 'asc' } as const];
  return (await read.db.operatorPolicy.findMany({ where, include, orderBy })).map(present);
}

export async function getOperatorPolicy(read: Read, id: string): Promise<ShownOperatorPolicy> {
  authorize(read, 'policy:read');
  const where = { ...byId(id), ...policiesVisibleTo(read.actor) };
  const row = await read.db.operatorPolicy.findFirst({ where, include });
  return row ? present(row) : notFound('Operator policy', id);
}

function present(row: Row): ShownOperatorPolicy {
  return {
    ...row,
    rules: row.rules.map(presentRule),
    created_at: toSeconds(row.created_at),
    updated_at: toSeconds(row.updated_at),
  };
}

export function presentRule(row: Prisma.OperatorRuleModel): ShownOperatorRule {
  return {
    id: row.id,
    action: row.action,
    direction: row.direction,
    ethertype: row.ethertype,
    protocol: row.protocol,
    port_range_min: row.port_range_min,
    port_range_max: row.port_range_max,
    port_group_id: row.port_group_id,
    remote_ip_prefix: row.remote_ip_prefix,
    remote_group_id: row.remote_group_id,
    remote_address_group_id: row.remote_address_group_id,
    description: row.description,
    expires_at: row.expires_at?.toISOString() ?? null,
  };
}

export function policiesVisibleTo(actor: Actor): Prisma.OperatorPolicyWhereInput {
  return isOperator(actor) ? {} : { OR: [{ project_id: null }, { project_id: actor.projectId }] };
}
