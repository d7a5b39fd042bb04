import type { Prisma } from '@/lib/db/database';
import { BINDING_FAILED } from '@/lib/model/schemas/binding';
import { QUARANTINE_COLUMNS, quarantineOf } from '@/lib/model/schemas/quarantine';
import {
  appliesTo,
  type OperatorPolicy,
  operatorRulesFor,
  type PolicyTarget,
} from '@/lib/policy/operator/policy';
import { formatPrefix } from '@/lib/policy/prefix';
import type { OperatorRule } from '@/lib/policy/rule';

/** Selects what `targetOf` needs of an interface. */
export const TARGET_COLUMNS = {
  ...QUARANTINE_COLUMNS,
  project_id: true,
  memberships: { select: { security_group_id: true }, orderBy: { security_group_id: 'asc' } },
  binding: { select: { backend: true, vif_type: true } },
} as const;

/** Null for an interface that is bound past every switch: nothing holds it to a policy or a quarantine. */
export function targetOf(
  row: Prisma.InterfaceGetPayload<{ select: typeof TARGET_COLUMNS }>,
): PolicyTarget | null {
  const { binding } = row;
  if (binding && binding.backend === null && binding.vif_type !== BINDING_FAILED) return null;
  return {
    projectId: row.project_id,
    groupIds: row.memberships.map((membership) => membership.security_group_id),
    quarantine: quarantineOf(row),
  };
}

export function rulesOver(
  policies: readonly OperatorPolicy[],
  target: PolicyTarget | null,
): readonly OperatorRule[] {
  return target ? operatorRulesFor(policies, target) : [];
}

/** Equal for targets under the same operator rules. */
export function keyOfTarget(
  policies: readonly OperatorPolicy[],
  target: PolicyTarget | null,
): string {
  if (target?.quarantine) return `quarantine ${target.quarantine.allow.map(formatPrefix)}`;
  return policies
    .flatMap((policy) => (target && appliesTo(policy, target) ? policy.id : []))
    .join();
}
