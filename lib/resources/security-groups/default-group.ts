import { announceCreate } from '@/lib/model/announce';
import type { Write } from '@/lib/model/context';
import type { SecurityGroup } from '@/lib/model/schemas/security-groups';
import { newRow } from '@/lib/model/schemas/standard';
import type { RuleDraft } from '@/lib/policy/normalize-rule';

import { toColumns } from '../rules/checks';
import { presentSecurityGroup } from './read';

export const DEFAULT_GROUP_NAME = 'default';

interface GroupAttributes {
  name?: string;
  description?: string;
  tags?: string[];
  stateful?: boolean;
}

/** Gives the id of the project's default group, making it if need be. No quota applies to it. */
export async function ensureDefaultGroup(write: Write, projectId: string): Promise<string> {
  await write.lock(projectId);
  const existing = await write.db.securityGroup.findFirst({
    where: { project_id: projectId, name: DEFAULT_GROUP_NAME },
    select: { id: true },
  });
  if (existing) return existing.id;
  const attributes = { name: DEFAULT_GROUP_NAME, description: 'Default security group' };
  return (await insertGroup(write, projectId, attributes)).id;
}

/** Every group starts open to egress. The default group also admits its own members. */
export async function insertGroup(
  write: Write,
  projectId: string,
  { name, stateful, ...attributes }: GroupAttributes,
): Promise<SecurityGroup> {
  const row = newRow(projectId, attributes);
  const drafts = ['IPv4', 'IPv6'].flatMap((ethertype): RuleDraft[] => {
    const egress: RuleDraft = { direction: 'egress', ethertype };
    const fromItself: RuleDraft = { direction: 'ingress', ethertype, remote_group_id: row.id };
    return name === DEFAULT_GROUP_NAME ? [egress, fromItself] : [egress];
  });
  const managed_by = write.manager ?? null;
  const group = await write.db.securityGroup.create({
    data: { ...row, name, stateful, managed_by },
  });
  const rules = drafts
    .map((draft) => ({
      ...newRow(projectId, {}),
      ...toColumns(draft),
      security_group_id: row.id,
      expires_at: null,
      managed_by,
      revision_number: 0,
      created_at: row.created_at,
    }))
    .sort((a, b) => a.fingerprint.localeCompare(b.fingerprint));
  await write.db.rule.createMany({ data: rules });
  const created = presentSecurityGroup({ ...group, rules, shares: [] });
  return announceCreate(write, 'security_group', created);
}
