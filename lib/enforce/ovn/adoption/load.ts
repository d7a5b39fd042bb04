import type { ObjectKey } from '@/lib/compile/object-key';
import type { Db } from '@/lib/db/database';
import type { StoredAdoption } from '@/lib/services/adoption/schema';
import { inBatches } from '@/lib/services/batches';

import { reachedBy } from '../reached';

export type LoadedAdoption = StoredAdoption & {
  is_withdrawn: boolean;
  interface: { network_id: string };
};

/** The adoptions in OVN among the interfaces that `compileObjects` compiles for these changes. */
export async function loadAdoptions(
  db: Db,
  changed: readonly ObjectKey[] | undefined,
): Promise<LoadedAdoption[]> {
  const adopted = await reachedBy(db, changed)<{ id: string }>(
    { interface: 'i.id', network: 'i.network_id' },
    'SELECT i.id FROM adoptions JOIN interfaces i ON i.id = interface_id',
  );
  const found: LoadedAdoption[][] = [];
  await inBatches(
    adopted.map(({ id }) => id),
    async (batch) => {
      const where = { host_name: '', interface_id: { in: batch } };
      const include = { interface: { select: { network_id: true } } };
      found.push(await db.adoption.findMany({ where, include }));
    },
  );
  return found.flat();
}
