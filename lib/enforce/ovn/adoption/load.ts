import { splitKey } from '@/lib/compile/object-key';
import type { Db } from '@/lib/db/database';
import type { StoredAdoption } from '@/lib/services/adoption/schema';
import { inBatches } from '@/lib/services/batches';

import type { CompiledObjects } from '../load';

export type LoadedAdoption = StoredAdoption & { interface: { network_id: string } };

/** The adoptions in OVN among these objects. A network is always compiled with its interfaces. */
export async function loadAdoptions(db: Db, compiled: CompiledObjects): Promise<LoadedAdoption[]> {
  const ids = [...compiled.keys()]
    .map(splitKey)
    .flatMap(({ kind, id }) => (kind === 'interface' ? id : []));
  if (ids.length === 0) return [];
  const adopted = await db.sql<{ id: string }>`
    SELECT interface_id AS id FROM adoptions WHERE interface_id = ANY(${ids}::text[])`;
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
