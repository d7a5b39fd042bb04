import type { ObjectKey } from '@/lib/compile/object-key';
import type { Db } from '@/lib/db/database';
import { kysely } from '@/lib/db/query';
import { idsByKind, selectAffected } from '@/lib/model/affected-by';
import type { StoredAdoption } from '@/lib/model/schemas/adoption';

export type LoadedAdoption = StoredAdoption & {
  is_withdrawn: boolean;
  interface: { network_id: string };
};

/** The adoptions in OVN among the interfaces that `compileObjects` compiles for these changes. */
export async function loadAdoptions(
  db: Db,
  changed: readonly ObjectKey[] | undefined,
): Promise<LoadedAdoption[]> {
  const query = kysely(db)
    .selectFrom('adoptions')
    .innerJoin('interfaces as i', 'i.id', 'interface_id')
    .selectAll('adoptions')
    .select('network_id')
    .where('adoptions.host_name', '=', '');
  const rows = await selectAffected(query, changed && idsByKind(changed), {
    interface: 'i.id',
    network: 'network_id',
  });
  return rows.map(({ network_id, ...adoption }) => ({ ...adoption, interface: { network_id } }));
}
