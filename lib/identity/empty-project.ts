import { deleteGuardrail } from '@/lib/analysis/guardrails/write';
import { authorize } from '@/lib/model/access';
import type { Write } from '@/lib/model/context';
import { deleteAddressGroup } from '@/lib/resources/address-groups/write';
import { asUsers, refuseIfUsed, USER_COLUMNS } from '@/lib/resources/common/in-use';
import { deleteNetwork } from '@/lib/resources/networks/write';
import { deleteOperatorPolicy } from '@/lib/resources/operator-policies/write';
import { deletePortGroup } from '@/lib/resources/port-groups/write';
import { getSecurityGroup } from '@/lib/resources/security-groups/read';
import { removeGroup } from '@/lib/resources/security-groups/write';
import { deleteShare } from '@/lib/resources/shares/write';

/**
 * Deletes all that a project owns, before the project itself goes. It refuses while the project
 * has interfaces, whose guests would be cut off, or while another project uses what it shared.
 */
export async function emptyProject(write: Write, projectId: string): Promise<void> {
  authorize(write, 'identity:manage');
  const { db } = write;
  await write.lock(projectId);
  const owned = { where: { project_id: projectId }, select: USER_COLUMNS };

  refuseIfUsed(write, asUsers('interface', await db.interface.findMany(owned)), {
    code: 'ProjectInUse',
    subject: 'The project',
    remedy: 'Delete its interfaces first.',
  });
  for (const target of await db.operatorPolicy.findMany(owned))
    await deleteOperatorPolicy(write, target);
  for (const { id } of await db.securityGroup.findMany(owned)) {
    await removeGroup(write, await getSecurityGroup(write, id));
  }
  for (const target of await db.portGroup.findMany(owned)) await deletePortGroup(write, target);
  for (const target of await db.addressGroup.findMany(owned)) {
    await deleteAddressGroup(write, target);
  }
  for (const target of await db.network.findMany(owned)) await deleteNetwork(write, target);
  for (const target of await db.guardrail.findMany(owned)) await deleteGuardrail(write, target);
  const where = { OR: [{ target_project: projectId }, { project_id: projectId }] };
  for (const target of await db.share.findMany({ where })) await deleteShare(write, target);
}
