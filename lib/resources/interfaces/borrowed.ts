import { isOperator } from '@/lib/auth/permissions';
import { authorize, byId, notFound, openForChange, ownedBy } from '@/lib/model/access';
import type { Target, Write } from '@/lib/model/context';
import { fieldError } from '@/lib/model/errors';
import type { Interface, InterfaceChanges } from '@/lib/model/schemas/interfaces';
import { formatAddress } from '@/lib/policy/prefix';

import { getInterface } from './read';

/**
 * Starts an update or a delete. A network's addresses, MACs and VLANs are guarded by its owner's
 * lock, whoever takes them. The two locks are taken in the order of a create, or they would deadlock.
 */
export async function openInterface(
  write: Write,
  target: Target,
): Promise<{ before: Interface; isBorrowed: boolean }> {
  authorize(write, 'policy:write');
  const row = await write.db.interface.findFirst({
    where: { ...byId(target.id), ...ownedBy(write.actor) },
    select: { project_id: true, network: { select: { project_id: true } } },
  });
  if (!row) notFound('Interface', target.id);
  const projectIds = new Set([row.project_id, row.network.project_id].sort());
  for (const projectId of projectIds) await write.lock(projectId);
  const before = await openForChange(write, target, getInterface);
  return { before, isBorrowed: projectIds.size > 1 };
}

/**
 * On another project's network, a member may not choose what an interface can send as: that would
 * let it pass for a neighbour, or for the gateway. What an operator has set may stay.
 */
export function refuseChosenIdentity(
  { actor }: Write,
  given: InterfaceChanges,
  held: Pick<Interface, 'port_security_enabled'> & Partial<Interface>,
): void {
  if (isOperator(actor)) return;
  const { mac_address: mac, fixed_ips: ips, allowed_address_pairs: pairs } = given;
  const isChosen = {
    mac_address: mac !== undefined && mac !== held.mac_address,
    fixed_ips: ips?.some(
      ({ ip_address: ip }) =>
        ip && !held.fixed_ips?.some(({ ip_address }) => ip_address === formatAddress(ip)),
    ),
    allowed_address_pairs: pairs?.some(
      ({ ip_address, mac_address = held.mac_address }) =>
        !held.allowed_address_pairs?.some(
          (pair) => pair.ip_address === ip_address && pair.mac_address === mac_address,
        ),
    ),
    port_security_enabled: held.port_security_enabled && given.port_security_enabled === false,
    enforcement_mode: held.enforcement_mode !== 'monitor' && given.enforcement_mode === 'monitor',
  };
  const [field] = Object.entries(isChosen).find(([, is]) => is) ?? [];
  if (!field) return;
  const message = `On a network that another project shares, only an operator can choose ${field}.`;
  throw fieldError('PolicyNotAuthorized', field, message);
}

/** Without an address a guest could send from any, on a network that is not its project's. */
export function refuseUnpinned({ actor }: Write, after: Interface, before?: Interface): void {
  if (isOperator(actor) || !after.port_security_enabled || isPinned(after)) return;
  if (before && !isPinned(before)) return;
  const message =
    'On a network that another project shares, an interface needs an address from one of its subnets.';
  throw fieldError('PolicyNotAuthorized', 'fixed_ips', message);
}

function isPinned({ mac_address, fixed_ips, allowed_address_pairs: pairs }: Interface): boolean {
  return fixed_ips.length > 0 || pairs.some((pair) => pair.mac_address === mac_address);
}
