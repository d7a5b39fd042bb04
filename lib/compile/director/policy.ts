import type { PortPolicy } from '@/lib/formats/port-security';
import { type Family, formatPrefix, networkOf, type Prefix } from '@/lib/policy/prefix';

export interface Pin {
  mac: string;
  /** Its fixed addresses and its address pairs. */
  prefixes: readonly Prefix[];
}

/** Security groups have no default and no exception: all that passes is in the ACL. */
export function compilePolicy({ mac, prefixes }: Pin, acl: PortPolicy['acl']): PortPolicy {
  const allowed = (family: Family): string[] => [
    ...new Set(
      prefixes
        .filter((each) => each.family === family)
        .map(networkOf)
        .map(formatPrefix),
    ),
  ];
  return {
    allowedMac: mac,
    allowedIps: allowed(4),
    allowedIp6: allowed(6),
    addressPairs: [],
    dhcpClientOnly: true,
    allowIcmp: false,
    acl,
    defaultIngress: 'drop',
    defaultEgress: 'drop',
  };
}

/** For a rack switch. `pairs` are the address pairs that have another MAC. */
export function compileRackPolicy(
  pin: Pin,
  pairs: readonly { mac: string; prefix: Prefix }[],
  acl: PortPolicy['acl'],
): PortPolicy {
  const addressPairs = pairs.map(({ mac, prefix }) => ({
    mac,
    ip: formatPrefix(networkOf(prefix)),
  }));
  return { ...compilePolicy(pin, acl), addressPairs, untracked: true };
}
