import type { SelectQueryBuilder } from 'kysely';
import type { Db } from '@/lib/db/database';
import { anyOf, arrayOf, kysely, type Tables } from '@/lib/db/query';
import { ownedBy } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { quarantineOf } from '@/lib/model/schemas/quarantine';
import { groupBy } from '@/lib/policy/group-by';
import type { PolicyTarget } from '@/lib/policy/operator/policy';
import { formatHostOrPrefix, storedPrefix } from '@/lib/policy/prefix';
import type { ConversationRow } from './stored';

/** An interface at either end of a conversation. */
export interface End {
  id: string;
  name: string;
  project_id: string;
  network_id: string;
  enforcement_mode: string;
  port_security_enabled: boolean;
  quarantined_at: Date | null;
  quarantine_allow: string[];
  group_ids: string[];
}

export interface Ends {
  /** Undefined once the interface is deleted. */
  own(row: Row): End | undefined;
  peer(row: Row): End | undefined;
}

type Row = Pick<ConversationRow, 'interface_id' | 'project_id' | 'remote'>;

export function targetOf(end: End): PolicyTarget {
  return { projectId: end.project_id, groupIds: end.group_ids, quarantine: quarantineOf(end) };
}

/** Equal for interfaces that the same rules judge. */
export function filterKeyOf(end: End): string {
  const quarantine = end.quarantined_at && end.quarantine_allow;
  return JSON.stringify([end.project_id, end.group_ids, end.port_security_enabled, quarantine]);
}

/** Checks no permission. */
export function selectEnds(db: Db): SelectQueryBuilder<Tables, 'interfaces', End> {
  return kysely(db)
    .selectFrom('interfaces')
    .select(['interfaces.id', 'name', 'project_id', 'network_id', 'enforcement_mode'])
    .select(['port_security_enabled', 'quarantined_at', 'quarantine_allow'])
    .select((eb) =>
      arrayOf(
        eb
          .selectFrom('memberships')
          .select('security_group_id')
          .whereRef('memberships.interface_id', '=', 'interfaces.id')
          .orderBy('security_group_id'),
      ).as('group_ids'),
    );
}

/**
 * Finds who holds each remote address now. Networks may overlap, so that is an interface of the same
 * network, or else the project's only one with the address. Another project's is told to operators alone.
 */
export async function loadEnds(
  { db, actor }: Pick<Read, 'db' | 'actor'>,
  rows: readonly Row[],
): Promise<Ends> {
  if (rows.length === 0) return { own: () => undefined, peer: () => undefined };
  const ends = selectEnds(db).where((eb) => eb.and(ownedBy(actor)));
  const addressOf = (row: Row): string => formatHostOrPrefix(storedPrefix(row.remote));

  const own = await ends
    .where('interfaces.id', '=', anyOf([...new Set(rows.map((row) => row.interface_id))]))
    .execute();
  const holders = await ends
    .innerJoin('fixed_ips', 'fixed_ips.interface_id', 'interfaces.id')
    .select('ip_address')
    .where('ip_address', '=', anyOf([...new Set(rows.map(addressOf))]))
    .execute();
  const [byId, byAddress] = [
    new Map(own.map((end) => [end.id, end])),
    groupBy(holders, (end) => end.ip_address),
  ];

  return {
    own: (row) => byId.get(row.interface_id),
    peer(row) {
      const found: End[] = byAddress.get(addressOf(row)) ?? [];
      const [only, other] = found.filter((end) => end.project_id === row.project_id);
      const networkId = byId.get(row.interface_id)?.network_id;
      return found.find((end) => end.network_id === networkId) ?? (other ? undefined : only);
    },
  };
}
