import type { NetworkType, Segment } from '@/lib/binding/model';
import type { Db } from '@/lib/db/database';
import type { Write } from '@/lib/model/context';

/** A network's own segment, as its row holds it. */
export interface SegmentColumns {
  network_type: string;
  physical_network: string;
  segmentation_id: number | null;
}

export function segmentOf(row: SegmentColumns): Segment {
  const type = row.network_type as NetworkType;
  return { type, physnet: row.physical_network || null, id: row.segmentation_id };
}

/** Held to take a segment there. Networks and dynamic VLANs share the ids, but not a table. */
export function physnetLock(physnet: string): string {
  return `physnet:${physnet}`;
}

/** The VLAN that carries the network on a physical network, or else the first that is free. */
export async function vlanFor(
  db: Db,
  networkId: string,
  physnet: string,
  { vlan_min, vlan_max }: { vlan_min: number; vlan_max: number },
): Promise<number | undefined> {
  const where = { physical_network: physnet };
  const dynamic = await db.dynamicSegment.findMany({ where });
  const own = dynamic.find(({ network_id }) => network_id === networkId);
  if (own) return own.segmentation_id;
  const fixed = await db.network.findMany({ where, select: { segmentation_id: true } });
  const taken = new Set([...dynamic, ...fixed].map((row) => row.segmentation_id));
  for (let vlan = vlan_min; vlan <= vlan_max; vlan++) if (!taken.has(vlan)) return vlan;
  return undefined;
}

/** Stores a VLAN that a driver handed down, unless it is stored, and gives its row's id. */
export async function holdVlan(
  { db }: Write,
  network_id: string,
  { physnet, id: vlan }: Segment,
): Promise<string> {
  const place = { network_id, physical_network: physnet ?? '' };
  const held = await db.dynamicSegment.findFirst({ where: place });
  if (held) return held.id;
  const id = crypto.randomUUID();
  await db.dynamicSegment.createMany({ data: { id, ...place, segmentation_id: vlan ?? 0 } });
  return id;
}

/** The caller holds the lock of the network's project, as does every write that binds on it. */
export async function freeUnusedVlans({ db }: Write, network_id: string): Promise<void> {
  await db.dynamicSegment.deleteMany({ where: { network_id, bindings: { none: {} } } });
}
