import { firstMacOf } from '@/lib/formats/port-claims';
import type { ShownPort } from '@/lib/model/schemas/adoption';
import { parseMac } from '@/lib/policy/mac';
import { accepted, type Parsed, quoted, refused } from '@/lib/policy/parsed';
import { parseAddress } from '@/lib/policy/prefix';

interface Given {
  version: string;
  mac_address?: string;
  ip_addresses?: string[];
}

/** What the field starts with, for a port whose addresses must be given. */
export function draftFor({ addresses }: ShownPort): string {
  const mac = firstMacOf(addresses);
  return mac ? `${mac} ` : '';
}

/** What to send for a port: nothing but its version, unless its addresses had to be typed. */
export function readAddresses({ pin, version }: ShownPort, typed = ''): Parsed<Given> {
  if (pin) return accepted({ version });
  const words = typed.split(/[\s,;]+/).filter(Boolean);
  const bad = words.find((word) => !parseMac(word) && !parseAddress(word));
  if (bad) return refused(`${quoted(bad)} is not a MAC or an IP address.`);
  const [mac_address, second] = words.filter(parseMac);
  const ip_addresses = words.filter(parseAddress);
  if (!mac_address || second) return refused("Enter one MAC address: the guest's own.");
  if (ip_addresses.length === 0) return refused('Enter at least one IP address.');
  return accepted({ version, mac_address, ip_addresses });
}
