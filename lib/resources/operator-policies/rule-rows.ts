import type { Prisma } from '@/lib/db/database';
import { type Noun, notFound } from '@/lib/model/access';
import type { Write } from '@/lib/model/context';
import { fieldError } from '@/lib/model/errors';
import type { OperatorPolicyFields } from '@/lib/model/schemas/operator-policies';
import { groupBy } from '@/lib/policy/group-by';
import { fingerprintOf, normalizeRule } from '@/lib/policy/normalize-rule';
import { quoted } from '@/lib/policy/parsed';
import type { Action, RuleFields } from '@/lib/policy/rule';

export type RuleRow = Prisma.OperatorRuleModel;

type Reference = 'port_group_id' | 'remote_group_id' | 'remote_address_group_id';
type Finder = (
  ids: string[],
) => Promise<{ id: string; name: string; managed_by?: string | null }[]>;

/** A rule that is there already keeps its id and its age, wherever it moves. */
export async function toRuleRows(
  write: Write,
  policyId: string,
  given: OperatorPolicyFields['rules'],
): Promise<RuleRow[]> {
  const keyOf = (rule: RuleFields & { action: Action }): string =>
    `${rule.action} ${fingerprintOf(rule)}`;
  const stored = groupBy(
    await write.db.operatorRule.findMany({
      where: { policy_id: policyId },
      orderBy: { position: 'asc' },
    }),
    keyOf,
  );
  const rows = given.map((draft, position): RuleRow => {
    const result = normalizeRule(draft);
    if (!result.ok) {
      const { code, field, message } = result.problem;
      throw fieldError(code, `rules[${position}].${field}`, `Rule ${position + 1}: ${message}`);
    }
    const fields = { ...result.fields, action: draft.action };
    const kept = stored.get(keyOf(fields))?.shift();
    return {
      id: kept?.id ?? crypto.randomUUID(),
      created_at: kept?.created_at ?? new Date(),
      policy_id: policyId,
      position,
      ...fields,
      description: draft.description ?? '',
      expires_at: draft.expires_at ?? null,
    };
  });
  await claimReferences(write, rows);
  return rows;
}

/** A policy may name any project's objects. They are pinned, so that none is deleted before the commit. */
async function claimReferences(write: Write, rows: readonly RuleRow[]): Promise<void> {
  const { portGroup, securityGroup, addressGroup } = write.db;
  const select = { id: true, name: true } as const;
  const manageable = { ...select, managed_by: true } as const;
  const claim = async (field: Reference, noun: Noun, find: Finder): Promise<void> => {
    const ids = [...new Set(rows.flatMap((row) => row[field] ?? []))].sort();
    if (ids.length === 0) return;
    for (const id of ids) await write.pin(id);
    const found = new Map((await find(ids)).map((object) => [object.id, object]));
    for (const { position, [field]: id } of rows) {
      if (id === null) continue;
      const place = `rules[${position}].${field}`;
      const object = found.get(id) ?? notFound(noun, id, place);
      if (!object.managed_by) continue;
      const message = `${noun} ${quoted(object.name)} follows a project's load balancers, so its members could change what the policy means.`;
      throw fieldError('ManagedByCluster', place, message);
    }
  };
  await claim('port_group_id', 'Port group', (ids) =>
    portGroup.findMany({ where: { id: { in: ids } }, select: manageable }),
  );
  await claim('remote_group_id', 'Security group', (ids) =>
    securityGroup.findMany({ where: { id: { in: ids } }, select: manageable }),
  );
  await claim('remote_address_group_id', 'Address group', (ids) =>
    addressGroup.findMany({ where: { id: { in: ids } }, select }),
  );
}
