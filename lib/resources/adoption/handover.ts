import type { Surroundings } from '@/lib/compile/ovn/owners';
import { allOf, kysely } from '@/lib/db/query';
import type { Read } from '@/lib/model/context';
import type { ForeignPort } from '@/lib/model/foreign-ports';

/** The switches in OVN that hold an adopted port besides these, and so ACLs of ours. */
export async function switchesInUse(
  { db }: Read,
  exceptIds: readonly string[] = [],
): Promise<Set<string>> {
  const rows = await kysely(db)
    .selectFrom('adoptions')
    .select('switch_id')
    .distinct()
    .where('host_name', '=', '')
    .where('interface_id', '<>', allOf(exceptIds))
    .execute();
  return new Set(rows.map(({ switch_id }) => switch_id));
}

export function surroundingsOf(
  port: ForeignPort,
  inUse: ReadonlySet<string>,
): Surroundings | undefined {
  const around = port.surroundings();
  return around && { ...around, hasOtherAdopted: inUse.has(port.switch.id) };
}
