import type { ImportPlan } from '@/lib/formats/import/plan';

import { visibleTo } from '../access';
import type { Read } from '../context';
import { stemOf } from '../rules/ranges/ids';

/**
 * `openstack security group rule list` prints no expiry. A row that is one of our own expiring
 * rules, or a range of one, gets its time back, or the import would make it permanent.
 */
export async function withKnownExpiries(
  { db, actor }: Read,
  plan: ImportPlan,
): Promise<ImportPlan> {
  if (plan.listedIds.size === 0) return plan;
  const expiring = await db.rule.findMany({
    where: { expires_at: { not: null }, security_group: visibleTo(actor) },
    select: { id: true, expires_at: true },
  });
  const expiries = new Map(expiring.map(({ id, expires_at }) => [stemOf(id), expires_at]));
  const rules = plan.rules.map((rule) => {
    const expires_at = expiries.get(stemOf(plan.listedIds.get(rule.place.order) ?? ''));
    return expires_at ? { ...rule, expires_at } : rule;
  });
  return { ...plan, rules };
}
