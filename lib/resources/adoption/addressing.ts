import { firstMacOf, type Pin } from '@/lib/formats/port-claims';
import type { Write } from '@/lib/model/context';
import { fieldError } from '@/lib/model/errors';
import type { ForeignPort } from '@/lib/model/foreign-ports';
import type { GivenAddresses, StoredAdoption } from '@/lib/model/schemas/adoption';
import { isUsable } from '@/lib/policy/address-pool';
import { quoted } from '@/lib/policy/parsed';
import {
  bitsOf,
  formatAddress,
  formatPrefix,
  networkOf,
  parsePrefix,
  type Prefix,
  prefixesOverlap,
  storedPrefix,
} from '@/lib/policy/prefix';

import { createSubnet } from '../subnets/write';
import { suggestedPin, versionOf } from './present';

const USUAL_LENGTH = { 4: 24, 6: 64 };

interface Addressing {
  mac_address: string;
  fixed_ips: { ip_address: string }[];
  allowed_address_pairs: Pin['address_pairs'];
}

/** `path` leads to `given` within the request, as in `ports[2].`. */
export function checkAdoptable(port: ForeignPort, { version }: GivenAddresses, path = ''): void {
  const subject = `Port ${quoted(port.name)}`;
  if (port.obstacle) {
    throw fieldError(
      'NotEnforceable',
      `${path}name`,
      `${subject} cannot be adopted. ${port.obstacle}`,
    );
  }
  if (version !== undefined && version !== versionOf(port)) {
    const message = `${subject} has changed since it was listed: its addresses, its switch or the ACLs around it. Look at it again.`;
    throw fieldError('Conflict', `${path}version`, message);
  }
}

export function choosePin(
  port: ForeignPort,
  given: GivenAddresses,
  { path = '', adoption }: { path?: string; adoption?: StoredAdoption },
): Pin {
  const subject = `Port ${quoted(port.name)}`;
  if (!given.ip_addresses) {
    const pin = suggestedPin(port, adoption);
    if (pin.ok && !given.mac_address) return pin.value;
    const cause = pin.ok ? 'A MAC address was given without them.' : pin.message;
    throw fieldError(
      'InvalidInput',
      `${path}ip_addresses`,
      `${subject} needs its IP addresses. ${cause}`,
    );
  }
  const mac_address = given.mac_address ?? firstMacOf(port.claims);
  if (!mac_address) {
    throw fieldError(
      'InvalidInput',
      `${path}mac_address`,
      `${subject} lists no MAC address. Give its guest's.`,
    );
  }
  const ip_addresses = [...new Set(given.ip_addresses.map(formatAddress))];
  return { mac_address, ip_addresses, address_pairs: [] };
}

/**
 * An interface's addresses lie in subnets, which its owner may never have stated. These serve only
 * to hold them: they have no gateway, no pool and no DHCP, and nothing of them reaches a switch.
 */
export async function makeRoomFor(
  write: Write,
  network_id: string,
  port: ForeignPort,
  pin: Pin,
): Promise<Addressing> {
  const rows = await write.db.subnet.findMany({ where: { network_id }, select: { cidr: true } });
  const subnets = rows.map(({ cidr }) => storedPrefix(cidr));
  const stated = port.subnets.flatMap((cidr) => parsePrefix(cidr) ?? []);
  const { mac_address } = pin;
  const result: Addressing = {
    mac_address,
    fixed_ips: [],
    allowed_address_pairs: [...pin.address_pairs],
  };

  for (const ip_address of pin.ip_addresses) {
    const address = storedPrefix(ip_address);
    const fresh = candidatesFor(address, stated).find(
      (cidr) => isUsable(cidr, address) && !subnets.some((other) => prefixesOverlap(other, cidr)),
    );
    if (fresh) {
      const cidr = formatPrefix(fresh);
      const bare = { enable_dhcp: false, gateway_ip: null, allocation_pools: [] };
      await createSubnet(write, { network_id, cidr, ip_version: fresh.family, ...bare });
      subnets.push(fresh);
    }
    // What a guessed subnet takes for its broadcast address is pinned all the same, as a pair.
    if (subnets.some((cidr) => isUsable(cidr, address))) result.fixed_ips.push({ ip_address });
    else result.allowed_address_pairs.push({ ip_address, mac_address });
  }
  return result;
}

function candidatesFor(address: Prefix, stated: readonly Prefix[]): Prefix[] {
  const lengths = [USUAL_LENGTH[address.family], bitsOf(address.family)];
  return [...stated, ...lengths.map((length) => ({ ...address, length }))].map(networkOf);
}
