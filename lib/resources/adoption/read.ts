import { authorize } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import type { ForeignPorts } from '@/lib/model/foreign-ports';
import type { Adoption, ShownPort } from '@/lib/model/schemas/adoption';

import { lookAround, takeInventory } from './inventory';
import { presentAdoption, presentPort } from './present';

export const WITH_INTERFACE = { interface: { select: { name: true, project_id: true } } } as const;

const byName = new Intl.Collator('en', { numeric: true }).compare;

export async function listUnmanaged(
  read: Read,
  ovn: ForeignPorts,
): Promise<{ ports: ShownPort[]; unseen: string[] }> {
  authorize(read, 'hosts:manage');
  const { ports, unseen } = await takeInventory(read, ovn);
  return { ports: ports.map((port) => presentPort(port)).sort(byPlace), unseen };
}

export async function listAdoptions(read: Read, ovn: ForeignPorts): Promise<Adoption[]> {
  authorize(read, 'hosts:manage');
  const sight = await lookAround(read, ovn);
  const rows = await read.db.adoption.findMany({ include: WITH_INTERFACE });
  return rows.map((row) => presentAdoption(row, sight(row))).sort(byPlace);
}

function byPlace(a: ShownPort | Adoption, b: ShownPort | Adoption): number {
  return byName(a.host ?? '', b.host ?? '') || byName(a.switch, b.switch) || byName(a.name, b.name);
}
