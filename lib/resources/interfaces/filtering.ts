import { denialReason } from '@/lib/auth/permissions';
import { insertRows } from '@/lib/db/query';
import { claimForUse } from '@/lib/model/access';
import type { Write } from '@/lib/model/context';
import { fieldError } from '@/lib/model/errors';
import type { Interface, InterfaceChanges } from '@/lib/model/schemas/interfaces';
import { firstRepeat } from '@/lib/model/validate';
import { groupBy } from '@/lib/policy/group-by';

type Holder = Pick<Interface, 'id' | 'project_id' | 'mac_address'>;

const GROUPS = 'security_groups';
const PAIRS = 'allowed_address_pairs';

/** With port security off nothing is filtered, so groups or pairs would be a false promise. */
export function checkPortSecurity(given: InterfaceChanges, before?: Interface): void {
  const kept = <T>(changed: T[] | null | undefined, stored: unknown[] = []): number =>
    (changed === undefined ? stored : (changed ?? [])).length;

  if (given.security_groups?.length) {
    const message = 'Port security must be on for an interface to be in security groups.';
    throw fieldError('PortSecurityAndIPRequiredForSecurityGroups', 'security_groups', message);
  }
  if (kept(given.security_groups, before?.security_groups) > 0) {
    const message = 'The interface is in security groups. Remove them to turn port security off.';
    throw fieldError('PortSecurityPortHasSecurityGroup', 'port_security_enabled', message);
  }
  if ((given.enforcement_mode ?? before?.enforcement_mode) === 'monitor') {
    const message = 'Port security must be on for an interface to be in monitor mode.';
    throw fieldError('Conflict', 'enforcement_mode', message);
  }
  if (kept(given.allowed_address_pairs, before?.allowed_address_pairs) > 0) {
    const message = 'Port security must be on for an interface to have allowed address pairs.';
    throw fieldError('AddressPairAndPortSecurityRequired', PAIRS, message);
  }
}

/** A DHCP server or a router decides where its neighbours' traffic goes, so operators appoint them. */
export function checkGuard(write: Write, given: InterfaceChanges, before?: Interface): void {
  const current = before?.dhcp_ra_guard ?? true;
  if ((given.dhcp_ra_guard ?? current) === current) return;
  if (!denialReason(write.actor, 'hosts:manage')) return;
  const message =
    'Only an operator can decide whether an interface may be a DHCP server or a router.';
  throw fieldError('PolicyNotAuthorized', 'dhcp_ra_guard', message);
}

/** Puts the interface in exactly these groups. A membership that stays keeps its times. */
export async function setGroups(
  write: Write,
  holder: Holder,
  ids: readonly string[],
  held: readonly string[] = [],
): Promise<void> {
  const groups = await claimGroups(write, holder.project_id, ids);
  if (new Set(groups.map((group) => group.stateful)).size > 1) {
    const message = 'An interface cannot be in both stateful and stateless security groups.';
    throw fieldError('SecurityGroupConflict', GROUPS, message);
  }
  const [interface_id, wanted, had] = [holder.id, new Set(ids), new Set(held)];
  const left = held.filter((id) => !wanted.has(id));
  if (left.length > 0)
    await write.db.membership.deleteMany({
      where: { interface_id, security_group_id: { in: left } },
    });
  const joined = ids.filter((id) => !had.has(id));
  await insertRows(
    write.db,
    'memberships',
    joined.map((id) => ({ interface_id, security_group_id: id })),
  );
}

/** A rule that names one of its groups admits a new peer, so it cannot be called unused for a while. */
export async function noteNewAddresses(
  write: Write,
  before: Interface,
  after: Interface,
): Promise<void> {
  const addressesOf = ({ fixed_ips, allowed_address_pairs }: Interface): string[] =>
    [...fixed_ips, ...allowed_address_pairs].map(({ ip_address }) => ip_address);
  const had = new Set(addressesOf(before));
  if (addressesOf(after).every((address) => had.has(address))) return;
  await write.db.membership.updateMany({
    where: { interface_id: after.id },
    data: { addressed_at: new Date() },
  });
}

function claimGroups(
  write: Write,
  projectId: string,
  ids: readonly string[],
): Promise<{ stateful: boolean }[]> {
  const select = { id: true, project_id: true, stateful: true } as const;
  return claimForUse(write, { projectId, ids, noun: 'Security group', field: GROUPS }, (where) =>
    write.db.securityGroup.findMany({ where, select }),
  );
}

export async function addAddressPairs(
  write: Write,
  holder: Holder,
  given: NonNullable<InterfaceChanges['allowed_address_pairs']>,
): Promise<void> {
  if (given.length > write.limits.addressPairs) {
    const message = `The number of allowed address pairs exceeds the maximum ${write.limits.addressPairs}.`;
    throw fieldError('AllowedAddressPairExhausted', PAIRS, message);
  }
  const data = given.map(({ ip_address, mac_address = holder.mac_address }, position) => {
    if (!ip_address) {
      throw fieldError('AllowedAddressPairsMissingIP', PAIRS, 'Each pair needs an ip_address.');
    }
    return { interface_id: holder.id, mac_address, ip_address, position };
  });
  const repeated = firstRepeat(data.map((pair) => `${pair.ip_address} with ${pair.mac_address}`));
  if (repeated) {
    throw fieldError(
      'DuplicateAddressPairInRequest',
      PAIRS,
      `The pair ${repeated} is given twice.`,
    );
  }
  await write.db.addressPair.createMany({ data });
}

/** Pairs on the interface's own MAC follow it, or the old one would stay usable. Undefined if none do. */
export function pairsAfterMacChange(
  { mac_address: old, allowed_address_pairs: pairs }: Interface,
  mac: string,
): Interface[typeof PAIRS] | undefined {
  if (mac === old || !pairs.some((pair) => pair.mac_address === old)) return undefined;
  const moved = pairs.map((pair) =>
    pair.mac_address === old ? { ...pair, mac_address: mac } : pair,
  );
  const distinct = groupBy(moved, (pair) => `${pair.ip_address} ${pair.mac_address}`);
  return [...distinct.values()].map(([first]) => first);
}
