import { anyOf, kysely } from '@/lib/db/query';
import { claimForUse } from '@/lib/model/access';
import type { Write } from '@/lib/model/context';
import { fieldError, ServiceError } from '@/lib/model/errors';
import { firstRepeat } from '@/lib/model/validate';
import { fingerprintOf, normalizeRule, type RuleDraft } from '@/lib/policy/normalize-rule';
import type { RuleFields } from '@/lib/policy/rule';

export type RuleColumns = RuleFields & { fingerprint: string };

export function toColumns(draft: RuleDraft): RuleColumns {
  const result = normalizeRule(draft);
  if (result.ok) return { ...result.fields, fingerprint: fingerprintOf(result.fields) };
  throw fieldError(result.problem.code, result.problem.field, result.problem.message);
}

/** What a rule names must be usable by the rule's project, even when an operator writes it. */
export async function claimReferences(
  write: Write,
  projectId: string,
  rules: readonly RuleFields[],
): Promise<void> {
  const { portGroup, securityGroup, addressGroup } = write.db;
  const select = { id: true, project_id: true } as const;
  const use = (field: 'port_group_id' | 'remote_group_id' | 'remote_address_group_id') => ({
    projectId,
    field,
    ids: rules.flatMap((rule) => rule[field] ?? []),
  });
  await claimForUse(write, { ...use('port_group_id'), noun: 'Port group' }, (where) =>
    portGroup.findMany({ where, select }),
  );
  await claimForUse(write, { ...use('remote_group_id'), noun: 'Security group' }, (where) =>
    securityGroup.findMany({ where, select }),
  );
  await claimForUse(write, { ...use('remote_address_group_id'), noun: 'Address group' }, (where) =>
    addressGroup.findMany({ where, select }),
  );
}

interface Keyed {
  security_group_id: string;
  fingerprint: string;
  expires_at?: Date | null;
}

export type StoredDuplicate = (Required<Keyed> & { id: string }) | undefined;

/** Call with the groups' projects locked, and tell nobody of it who may not write to them. */
export async function findDuplicate(
  { db }: Write,
  rules: readonly Keyed[],
): Promise<StoredDuplicate> {
  const wanted = new Set(rules.map(keyOf));
  const alike = await kysely(db)
    .selectFrom('securitygrouprules')
    .select(['id', 'security_group_id', 'fingerprint', 'expires_at'])
    .where(
      'security_group_id',
      '=',
      anyOf([...new Set(rules.map((rule) => rule.security_group_id))]),
    )
    .where('fingerprint', '=', anyOf(rules.map((rule) => rule.fingerprint)))
    .execute();
  return alike.find((rule) => wanted.has(keyOf(rule)));
}

function keyOf(rule: Keyed): string {
  return `${rule.security_group_id} ${rule.fingerprint}`;
}

export function refuseDuplicates(rules: readonly Keyed[], existing: StoredDuplicate): void {
  const keys = rules.map(keyOf);
  const repeated = firstRepeat(keys);
  if (repeated) {
    const [first, last] = [keys.indexOf(repeated) + 1, keys.lastIndexOf(repeated) + 1];
    const message = `Items ${first} and ${last} are the same rule. Nothing was created.`;
    throw new ServiceError('DuplicateSecurityGroupRuleInPost', message);
  }

  if (existing) {
    const note = lifetimeNote(
      existing.expires_at,
      !!rules[keys.indexOf(keyOf(existing))]?.expires_at,
    );
    // Terraform and Ansible read the id out of the last sentence.
    const message = `${note}Security group rule already exists. Rule id is ${existing.id}.`;
    throw new ServiceError('SecurityGroupRuleExists', message);
  }
}

/** A duplicate never alters the lifetime of the rule that is there, so the caller must hear of it. */
export function lifetimeNote(existingExpiry: Date | null, wantsExpiry: boolean): string {
  if (existingExpiry) {
    return `The same rule is there until ${existingExpiry.toISOString()}; edit it to change its expiry. `;
  }
  return wantsExpiry ? 'The same rule is there for good, so this access would not end. ' : '';
}
