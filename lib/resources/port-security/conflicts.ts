import { findPinConflict, type PortSecurity } from '@/lib/formats/port-security';
import type { Read } from '@/lib/model/context';
import { uuid } from '@/lib/model/validate';

import { placedOn } from '../common/placement';
import type { Host } from '../hosts/schema';
import { reportOf, whyNotABridge } from '../hosts/switch';

export interface Conflict {
  path: string[];
  message: string;
}

/** Gives a test of whether an object can join `others`, and all else that is on the host. */
export async function conflictsOn(
  read: Read,
  host: Host,
  others: readonly PortSecurity[],
): Promise<(object: PortSecurity) => Conflict | undefined> {
  const report = await reportOf(read, host);
  const interfaces = await read.db.interface.findMany({
    where: placedOn(host),
    select: { id: true, name: true, network_id: true, mac_address: true },
  });
  const taps = report?.bridges.flatMap((bridge) => bridge.taps) ?? [];
  const inSpec = (field: string, message: string): Conflict => ({ path: ['spec', field], message });

  return (object) => {
    const { bridge, tap, allowedMac } = object.spec;
    if (uuid.safeParse(object.metadata.name).success) {
      const message = "must not be a UUID: those name the objects of a host's interfaces";
      return { path: ['metadata', 'name'], message };
    }
    const unknown = whyNotABridge(host, report, bridge);
    if (unknown) return inSpec('bridge', unknown);
    const conflict = findPinConflict(object, others);
    if (conflict) return inSpec(conflict.field, conflict.message);

    const local = report?.localPins.find((pin) => pin.tap === tap);
    if (local)
      return inSpec('tap', `${tap} is already pinned by ${local.name}, applied on the host`);
    const ifaceId = taps.find(({ name }) => name === tap)?.ifaceId;
    const network = host.mappings.find((mapping) => mapping.bridge === bridge)?.network_id;
    for (const { id, name, network_id, mac_address } of interfaces) {
      const pinned = `is already pinned by interface ${name || id}`;
      if (id === ifaceId) return inSpec('tap', `${tap} ${pinned}`);
      if (network_id === network && mac_address === allowedMac) {
        return inSpec('allowedMac', `${allowedMac} ${pinned}`);
      }
    }
    return undefined;
  };
}
