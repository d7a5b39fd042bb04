import { authorize } from '@/lib/model/access';
import type { Write } from '@/lib/model/context';
import type { Withdrawal } from '@/lib/model/kinds/hosts';

/**
 * Once an adopted port is gone or has changed, its addresses may be another guest's. While they are
 * withdrawn, no rule admits them by their groups, on any backend or in any view.
 */
export async function setWithdrawn(write: Write, id: string, isWithdrawn: boolean): Promise<void> {
  authorize(write, 'hosts:manage');
  const owner = await write.db.interface.findUnique({
    where: { id },
    select: { project_id: true },
  });
  if (!owner) return;
  await write.lock(owner.project_id);
  const [adoption] = await write.db.adoption.updateManyAndReturn({
    where: { interface_id: id, is_withdrawn: !isWithdrawn },
    data: { is_withdrawn: isWithdrawn },
  });
  if (!adoption) return;
  const memberships = await write.db.membership.findMany({ where: { interface_id: id } });
  const security_groups = memberships.map(({ security_group_id }) => security_group_id);
  const [before, after] = [!isWithdrawn, isWithdrawn].map((is_withdrawn): Withdrawal => ({
    name: adoption.port_name,
    is_withdrawn,
    security_groups,
  }));
  write.announce({ kind: 'withdrawal', id, projectId: owner.project_id, before, after });
}
