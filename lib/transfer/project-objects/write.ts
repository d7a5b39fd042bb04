import { inBatches, insertRows } from '@/lib/db/query';
import { announceCreate, announceDelete } from '@/lib/model/announce';
import type { Write } from '@/lib/model/context';
import { toEntry } from '@/lib/model/schemas/port-group-entries';
import { newRow, presentStandard } from '@/lib/model/schemas/standard';
import { fingerprintOf } from '@/lib/policy/normalize-rule';
import type { PortRange } from '@/lib/policy/port-set';
import type { RuleFields } from '@/lib/policy/rule';
import { claimReferences } from '@/lib/resources/rules/checks';
import { reviseGroups } from '@/lib/resources/rules/create';
import { presentRule } from '@/lib/resources/rules/read';
import { presentSecurityGroup } from '@/lib/resources/security-groups/read';

import type { RuleRow } from './load';

export interface NewGroup {
  id: string;
  name: string;
  description: string;
  tags: string[];
  stateful: boolean;
}

export interface NewRule extends RuleFields {
  security_group_id: string;
  description: string;
  tags: string[];
  expires_at: Date | null;
}

// For all of these, the caller has locked the project and checked the input, and checks the quota.

/** Without the egress rules that other new groups get: a file states all that its group admits. */
export async function insertBareGroups(write: Write, groups: readonly NewGroup[]): Promise<void> {
  await inBatches(groups, async (batch) => {
    const data = batch.map((group) => ({ ...newRow(write.actor.projectId, group), ...group }));
    for (const row of await write.db.securityGroup.createManyAndReturn({ data })) {
      const group = presentSecurityGroup({ ...row, rules: [], shares: [] });
      announceCreate(write, 'security_group', group);
    }
  });
}

export async function insertPortGroups(
  write: Write,
  groups: readonly { id: string; name: string; ports: readonly PortRange[] }[],
): Promise<void> {
  const { db, actor } = write;
  await inBatches(groups, async (batch) => {
    const rows = batch.map((group) => ({
      ...newRow(actor.projectId, {}),
      ...group,
      revision_number: 1,
    }));
    await db.portGroup.createMany({ data: rows.map(({ ports, ...row }) => row) });
    const entries = rows.flatMap(({ id, ports }) =>
      ports.map((range) => ({ ...toEntry(range), port_group_id: id })),
    );
    await inBatches(entries, async (data) => void (await db.portRange.createMany({ data })));
    for (const { name, ports, ...row } of rows) {
      const group = { ...presentStandard(row), name, shared: false, ports: ports.map(toEntry) };
      announceCreate(write, 'port_group', group);
    }
  });
}

/** Removes and adds any number of rules in the actor's project, at a cost that is linear in them. */
export async function swapRules(
  write: Write,
  { remove, add }: { remove: readonly RuleRow[]; add: readonly NewRule[] },
  onAdded?: (count: number) => void,
): Promise<void> {
  const { db, actor } = write;
  await inBatches(remove, async (batch) => {
    await db.rule.deleteMany({ where: { id: { in: batch.map(({ id }) => id) } } });
    for (const rule of batch) announceDelete(write, 'rule', presentRule(rule));
  });
  await inBatches(add, async (batch, done) => {
    await claimReferences(write, actor.projectId, batch);
    const data = batch.map((rule) => toRuleRow(actor.projectId, rule));
    await insertRows(db, 'securitygrouprules', data);
    for (const row of data) announceCreate(write, 'rule', presentRule(row));
    onAdded?.(done + batch.length);
  });
  const groupIds = new Set([...remove, ...add].map((rule) => rule.security_group_id));
  await inBatches([...groupIds], (ids) => reviseGroups(write, ids));
}

export function toRuleRow(projectId: string, rule: NewRule): RuleRow {
  return {
    ...newRow(projectId, rule),
    security_group_id: rule.security_group_id,
    direction: rule.direction,
    ethertype: rule.ethertype,
    protocol: rule.protocol,
    port_range_min: rule.port_range_min,
    port_range_max: rule.port_range_max,
    port_group_id: rule.port_group_id,
    remote_ip_prefix: rule.remote_ip_prefix,
    remote_group_id: rule.remote_group_id,
    remote_address_group_id: rule.remote_address_group_id,
    expires_at: rule.expires_at,
    fingerprint: fingerprintOf(rule),
    revision_number: 0,
    managed_by: null,
  };
}
