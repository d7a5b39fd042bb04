import { PROPOSED_NOTE } from '@/lib/analysis/proposal/apply';
import { writePolicyManifests } from '@/lib/formats/policy-manifests/write';
import type { Read } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';
import { toRange } from '@/lib/model/schemas/port-group-entries';
import type { ShownProposal } from '@/lib/model/schemas/proposal';
import { isEditable, loadProjectObjects } from '@/lib/transfer/project-objects/load';
import { toRuleRow } from '@/lib/transfer/project-objects/write';
import type { StoredObject } from '../project-objects/load';
import { groupManifests } from './manifests';

/** Manifests for `apply -f`: the group as it is now, with what was proposed for it. */
export async function proposalManifests(
  read: Read,
  groupId: string,
  proposal: ShownProposal,
): Promise<string> {
  const inProject = await loadProjectObjects(read);
  const { objects, contents } = inProject;
  const group = objects.security_group.find(({ id }) => id === groupId);
  if (!group || !isEditable(inProject, group)) {
    const message =
      'Manifests describe only the groups of the project that you work in, and none that a cluster manages.';
    throw new ServiceError('Conflict', message);
  }

  const ids = new Map(proposal.port_groups.map(({ name }) => [name, crypto.randomUUID()]));
  const idFor = (name: string): string => ids.get(name) ?? name;
  const created = proposal.port_groups.map(({ name }) => ({
    ...group,
    id: idFor(name),
    name,
    description: '',
    tags: [],
  }));
  const ports = proposal.port_groups.map(
    ({ name, ports }) => [idFor(name), ports.map(toRange)] as const,
  );
  const added = proposal.rules.map(({ fields }) =>
    toRuleRow(inProject.projectId, {
      ...fields,
      port_group_id: fields.port_group_id && idFor(fields.port_group_id),
      security_group_id: groupId,
      description: PROPOSED_NOTE,
      tags: [],
      expires_at: null,
    }),
  );
  const chosen = new Set<StoredObject>([group, ...created]);
  const proposed = {
    ...inProject,
    objects: { ...objects, port_group: [...objects.port_group, ...created] },
    contents: { ...contents, ports: new Map([...contents.ports, ...ports]) },
    rules: [...inProject.rules, ...added],
  };
  return writePolicyManifests(groupManifests(proposed, (object) => chosen.has(object)));
}
