import type { Write } from '@/lib/model/context';
import type { Applied } from '@/lib/model/schemas/manifests';
import { quoted } from '@/lib/policy/parsed';
import { deleteAddressGroup } from '@/lib/resources/address-groups/write';
import { asUsers, refuseIfUsed, USER_COLUMNS } from '@/lib/resources/common/in-use';
import { deletePortGroup } from '@/lib/resources/port-groups/write';
import { deleteSecurityGroup } from '@/lib/resources/security-groups/write';
import { deleteShare } from '@/lib/resources/shares/write';

import type { ProjectObjects } from '../project-objects/load';
import type { Indexes } from './match';
import { shareName } from './shares';

/** Users first, so that nothing is still in use by what goes with it. */
const DELETES = [
  ['SecurityGroup', deleteSecurityGroup],
  ['PortGroup', deletePortGroup],
  ['AddressGroup', deleteAddressGroup],
] as const;

/** Deletes what the set created and no longer holds. Anything still in use refuses the apply. */
export async function prune(
  write: Write,
  set: string,
  {
    indexes,
    inProject,
    kept,
  }: { indexes: Indexes; inProject: ProjectObjects; kept: readonly Applied[] },
): Promise<Applied[]> {
  const pruned = await pruneShares(write, set, inProject, kept);
  await refuseIfNamedOutside(write, indexes.SecurityGroup.gone);
  for (const [kind, remove] of DELETES) {
    for (const { id, name } of indexes[kind].gone) {
      await remove(write, { id });
      pruned.push({ kind, name, id, result: 'pruned' });
    }
  }
  return pruned;
}

async function pruneShares(
  write: Write,
  set: string,
  { projectId, origins, objects }: ProjectObjects,
  kept: readonly Applied[],
): Promise<Applied[]> {
  const keptIds = new Set(kept.map(({ id }) => id));
  const names = new Map(Object.values(objects).flatMap((all) => all.map((at) => [at.id, at.name])));
  const pruned: Applied[] = [];
  for (const share of await write.db.share.findMany({ where: { project_id: projectId } })) {
    const { id, object_id, target_project } = share;
    if (origins.get(id)?.set_name !== set || keptIds.has(id)) continue;
    await deleteShare(write, { id });
    const target = await write.db.project.findUnique({ where: { id: target_project } });
    const name = shareName(names.get(object_id) ?? object_id, target?.name ?? target_project);
    pruned.push({ kind: 'Share', name, id, result: 'pruned' });
  }
  return pruned;
}

/** Deleting a group takes the rules that name it along, and those outside the set are not its own. */
async function refuseIfNamedOutside(
  write: Write,
  gone: readonly { id: string; name: string }[],
): Promise<void> {
  const goneIds = gone.map(({ id }) => id);
  for (const { id, name } of gone) {
    const groups = await write.db.securityGroup.findMany({
      where: { id: { notIn: goneIds }, rules: { some: { remote_group_id: id } } },
      select: USER_COLUMNS,
    });
    refuseIfUsed(write, asUsers('security_group', groups), {
      code: 'SecurityGroupInUse',
      subject: `Security group ${quoted(name)}`,
      remedy: 'It can be pruned once no other group names it in a rule.',
    });
  }
}
