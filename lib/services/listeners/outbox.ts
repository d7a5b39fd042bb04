import { type ObjectKey, objectKey } from '@/lib/compile/object-key';
import { kysely, notify, textArray } from '@/lib/db/query';

import type { Withdrawal } from '../adoption/withdrawal';
import type { Change, Write } from '../context';
import type { Interface } from '../interfaces/schema';
import type { SecurityGroupRule } from '../rules/schema';
import type { SecurityGroup } from '../security-groups/schema';
import type { Subnet } from '../subnets/schema';

/** Every server on the database listens here; PostgreSQL delivers the generation at the commit. */
export const OUTBOX_CHANNEL = 'portcullis_outbox';

/** A server that falls further behind than this compiles everything afresh. */
const ENTRIES_KEPT = 1000n;

/**
 * Queues the changed objects for compiling, under the next generation, and gives that. The counter's row stays
 * locked until the commit, so generations commit in order and without gaps. Call it last.
 */
export async function queueForCompiling(
  { db }: Write,
  changes: readonly Change[],
): Promise<number | undefined> {
  const subjects = [...new Set(changes.flatMap(keysOf))];
  if (subjects.length === 0) return undefined;
  const { generation } = await kysely(db)
    .with('next', (query) =>
      query
        .updateTable('installation')
        .set((eb) => ({ generation: eb('generation', '+', 1n) }))
        .returning('generation'),
    )
    .with('pruned', (query) =>
      query
        .deleteFrom('outbox')
        .where('generation', '=', (eb) =>
          eb
            .selectFrom('next')
            .select((next) => next('next.generation', '-', ENTRIES_KEPT).as('oldest')),
        ),
    )
    .insertInto('outbox')
    .values((eb) => ({
      generation: eb.selectFrom('next').select('next.generation'),
      subjects: textArray(subjects),
    }))
    .returning('generation')
    .executeTakeFirstOrThrow();
  await notify(db, OUTBOX_CHANNEL, String(generation));
  return Number(generation);
}

export function keysOf({ kind, id, before, after }: Change): ObjectKey[] {
  switch (kind) {
    case 'address_group':
    case 'chassis':
    case 'host':
    case 'network':
    case 'port_group':
    case 'port_security':
    case 'wiring':
      return [objectKey(kind, id)];
    case 'instance':
      return [objectKey('interface', id)];
    case 'interface':
      return [objectKey(kind, id), ...memberSetsOf(before as Interface, after as Interface)];
    case 'withdrawal': {
      const groups = (after as Withdrawal).security_groups;
      return [objectKey('interface', id), ...groups.map((each) => objectKey('member_set', each))];
    }
    case 'rule': {
      const { security_group_id } = (after ?? before) as SecurityGroupRule;
      return [objectKey(kind, id), objectKey('rule_set', security_group_id)];
    }
    case 'subnet':
      return [objectKey('network', ((after ?? before) as Subnet).network_id)];
    case 'security_group': {
      // Once a group is deleted, nothing in the database leads to the rules that went with it.
      const gone = after ? [] : (before as SecurityGroup).security_group_rules;
      return [objectKey(kind, id), ...gone.map((rule) => objectKey('rule', rule.id))];
    }
    default:
      return [];
  }
}

/** The groups that an interface's change gives addresses to, or takes them from. */
function memberSetsOf(before: Interface | undefined, after: Interface | undefined): ObjectKey[] {
  const addressesOf = (port?: Interface): string =>
    JSON.stringify([port?.fixed_ips, port?.allowed_address_pairs]);
  const hasMoved = addressesOf(before) !== addressesOf(after);
  const [left, joined] = [before?.security_groups ?? [], after?.security_groups ?? []];
  return [...left, ...joined]
    .filter((id) => hasMoved || left.includes(id) !== joined.includes(id))
    .map((id) => objectKey('member_set', id));
}
