import { authorize } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { limitOf } from '@/lib/resources/common/quotas';
import { flowsInUse } from '@/lib/resources/common/switch-loads';

import type { GroupView } from './security-groups';
import { canManage } from './summary';

/** What a group costs its own project; or, to one that only uses it, that project. */
export async function viewGroupFlows(
  read: Read,
  group: GroupView,
): Promise<{ used: number; limit: number }> {
  authorize(read, 'policy:read');
  const { db, actor } = read;
  const projectId = canManage(actor, group) ? group.project_id : actor.projectId;
  return {
    used: await flowsInUse(db, projectId, group.id),
    limit: await limitOf(db, projectId, 'flow'),
  };
}
