import { isOperator } from '@/lib/auth/permissions';
import { authorize, byId } from '@/lib/model/access';
import type { Write } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';
import { toEntry } from '@/lib/model/schemas/port-group-entries';
import type { Edit, Fix, GroupReference } from '@/lib/policy/findings/types';
import { toFields } from '@/lib/policy/rule';
import { deleteAddressGroup } from '@/lib/resources/address-groups/write';
import { updateCluster } from '@/lib/resources/clusters/write';
import { createPortGroup, deletePortGroup, removePorts } from '@/lib/resources/port-groups/write';
import { deleteRule, updateRule } from '@/lib/resources/rules/change';
import { createRule } from '@/lib/resources/rules/create';
import { deleteSecurityGroup } from '@/lib/resources/security-groups/write';
import { type Found, idOfFinding, listFindings, loadFindingsInput, projectOfFinding } from './read';

const DELETE = {
  security_group: deleteSecurityGroup,
  port_group: deletePortGroup,
  address_group: deleteAddressGroup,
} satisfies Record<GroupReference['kind'], unknown>;

/** Works the finding out again under its project's lock, so the caller supplies nothing but its id. */
export async function applyFix(write: Write, findingId: unknown): Promise<Found & { fix: Fix }> {
  authorize(write, 'policy:write');
  const { id } = byId(findingId);
  const projectId = isOperator(write.actor) ? projectOfFinding(id) : write.actor.projectId;
  await write.lock(projectId);
  const finding = listFindings(await loadFindingsInput(write, { projectId })).find(
    (found) => idOfFinding(found) === id,
  );
  if (!finding) {
    const message = 'This finding is gone, or its fix has changed. Nothing was saved.';
    throw new ServiceError('HTTPNotFound', message);
  }
  const { fix } = finding;
  if (!fix) throw new ServiceError('Conflict', `This finding has no fix. ${finding.detail}`);
  for (const edit of fix.edits) await applyEdit(write, projectId, edit);
  return { ...finding, fix };
}

async function applyEdit(write: Write, projectId: string, edit: Edit): Promise<unknown> {
  switch (edit.type) {
    case 'add-rule': {
      const { rule, description } = edit;
      return createRule(write, { ...toFields(rule), security_group_id: rule.groupId, description });
    }
    case 'delete-rule':
      return deleteRule(write, { id: edit.ruleId });
    case 'set-ports':
      return setPorts(write, projectId, edit);
    case 'exact-backend-ports':
      return updateCluster(write, { id: edit.cluster.id }, { backend_port_mode: 'exact' });
    case 'remove-entries':
      return removePorts(write, { id: edit.portGroupId }, { ports: edit.entries.map(toEntry) });
    case 'forget-drift':
      return write.db.trafficDrift.deleteMany({
        where: { conversation_id: { in: [...edit.ids] } },
      });
    case 'delete-group':
      return DELETE[edit.group.kind](write, { id: edit.group.id });
  }
}

async function setPorts(
  write: Write,
  project_id: string,
  { ruleIds, ports, portGroupName: name, description }: Extract<Edit, { type: 'set-ports' }>,
): Promise<void> {
  const entries = ports.map(toEntry);
  const [only] = entries;
  const fields =
    only && entries.length === 1
      ? { ...only, port_group_id: null }
      : {
          port_range_min: null,
          port_range_max: null,
          port_group_id: (await createPortGroup(write, { project_id, name, ports: entries })).id,
        };
  for (const id of ruleIds) await updateRule(write, { id }, { ...fields, description });
}
