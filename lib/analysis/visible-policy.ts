import { isOperator } from '@/lib/auth/permissions';
import type { Prisma } from '@/lib/db/database';
import type { Read } from '@/lib/model/context';
import { type PolicyRule, requireReadable } from '@/lib/model/load-rules';
import { loadNamedObjects, namesKnownTo } from '@/lib/model/named-objects';
import { loadPolicySnapshot, type PolicySnapshot } from '@/lib/model/policy-snapshot';
import type { Names } from '@/lib/policy/describe-rule';
import type { Filter } from '@/lib/policy/filter';
import { disclosedBy, type OperatorPolicy } from '@/lib/policy/operator/policy';

/** Some rules with all that they refer to. It holds other projects' addresses: keep it on the server. */
export interface Policy {
  readonly rules: readonly PolicyRule[];
  /** Those that can apply in the actor's project; for an operator, all. */
  readonly operatorPolicies: readonly OperatorPolicy[];
  readonly addresses: Filter['addresses'];
  /** Only of the objects that the actor may see, and of the operator policies. */
  readonly names: Names;
  /** The groups that have addresses which the actor may not learn. */
  readonly concealed: ReadonlySet<string>;
  readonly statelessGroups: ReadonlySet<string>;
}

const ORDER = { ingress: 0, egress: 1 };

/** Checks no permission: `where` must select only rules of groups that the actor may see. */
export async function loadPolicy(read: Read, where: Prisma.RuleWhereInput): Promise<Policy> {
  const chosen = await read.db.rule.findMany({ where, select: { id: true } });
  const projectIds = isOperator(read.actor) ? undefined : [read.actor.projectId];
  const selection = { rule: chosen.map(({ id }) => id) };
  return redact(read, await loadPolicySnapshot(read.db, selection, projectIds));
}

async function redact({ db, actor }: Read, snapshot: PolicySnapshot): Promise<Policy> {
  const { rules, operatorPolicies, addresses, memberProjects, statelessGroups } =
    requireReadable(snapshot);
  const portGroupIds = rules.flatMap(
    ({ selector }) => (selector.kind === 'ports' && selector.portGroupId) || [],
  );
  const disclosed = disclosedBy(operatorPolicies);
  const objects = await loadNamedObjects(db, [
    ...rules.map((rule) => rule.groupId),
    ...addresses.keys(),
    ...portGroupIds,
    ...disclosed,
  ]);
  const names = new Map([
    ...namesKnownTo(objects, isOperator(actor) ? undefined : actor.projectId),
    ...namesKnownTo(new Map([...objects].filter(([id]) => disclosed.has(id))), undefined),
    ...operatorPolicies.map(({ id, name }) => [id, name] as const),
  ]);
  const isStranger = (id: string): boolean => !isOperator(actor) && id !== actor.projectId;
  const isConcealed = (id: string): boolean =>
    !names.has(id) || !!memberProjects.get(id)?.some(isStranger);

  return {
    rules: rules
      .map((rule) => ({
        ...rule,
        managedBy: isStranger(rule.projectId) ? null : rule.managedBy,
      }))
      .sort((a, b) => ORDER[a.direction] - ORDER[b.direction] || +a.createdAt - +b.createdAt),
    operatorPolicies,
    addresses,
    names,
    concealed: new Set([...addresses.keys()].filter(isConcealed)),
    statelessGroups,
  };
}
