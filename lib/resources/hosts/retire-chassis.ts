import { authorize } from '@/lib/model/access';
import type { Write } from '@/lib/model/context';
import { ServiceError } from '@/lib/model/errors';
import { quoted } from '@/lib/policy/parsed';

/** An operator's word that a chassis which has left OVN runs no guest, so that no status waits for it. */
export async function retireChassis(write: Write, name: string): Promise<void> {
  authorize(write, 'hosts:manage');
  if (write.binder.chassis().some((chassis) => chassis.name === name)) {
    const message = `Chassis ${quoted(name)} is still registered in OVN. If its machine is gone for good, remove it with "ovn-sbctl chassis-del" first.`;
    throw new ServiceError('HostInUse', message);
  }
  const known = await write.db.knownChassis.deleteMany({ where: { name } });
  const ports = await write.db.lastBinding.deleteMany({ where: { chassis: name } });
  if (known.count + ports.count === 0) {
    throw new ServiceError('HTTPNotFound', `No chassis named ${quoted(name)} has left OVN.`);
  }
  write.announce({ kind: 'chassis', id: name, projectId: null, before: { name } });
}
