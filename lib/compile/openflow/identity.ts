import type { PortPolicy } from '@/lib/formats/port-security';
import { linkLocalOf } from '@/lib/policy/mac';
import { type Family, type Prefix, storedPrefix } from '@/lib/policy/prefix';

/** One MAC of a port, and the addresses that go with it. */
export interface Identity {
  mac: string;
  addresses: Record<Family, Prefix[]>;
}

const FAMILIES: readonly Family[] = [4, 6];

/** The port's own MAC comes first. A MAC with IPv6 addresses gets its link-local address too. */
export function identitiesOf(policy: PortPolicy): Identity[] {
  const byMac = new Map([[policy.allowedMac, [...policy.allowedIps, ...policy.allowedIp6]]]);
  for (const { mac, ip } of policy.addressPairs) byMac.set(mac, [...(byMac.get(mac) ?? []), ip]);
  return Array.from(byMac, ([mac, texts]) => {
    const prefixes = texts.map(storedPrefix);
    const ipv6 = prefixes.filter(({ family }) => family === 6);
    const ipv4 = prefixes.filter(({ family }) => family === 4);
    return { mac, addresses: { 4: ipv4, 6: ipv6.length > 0 ? [...ipv6, linkLocalOf(mac)] : [] } };
  });
}

export function familiesOf(identities: readonly Identity[]): Family[] {
  return FAMILIES.filter((family) => identities.some(({ addresses }) => addresses[family].length));
}
