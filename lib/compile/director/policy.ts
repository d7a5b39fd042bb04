import { type AclRule, type PortPolicy, SPEC_LIMITS } from '@/lib/formats/port-security';
import { type Family, formatPrefix, networkOf, type Prefix } from '@/lib/policy/prefix';

import { TooLargeError } from './acl';

const [ROUTER_SOLICITATION, ROUTER_ADVERTISEMENT] = [133, 134];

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

/** For a DHCP server or a router. As on OVN, router discovery needs no rule, and DHCP does. */
export function withoutGuard(policy: PortPolicy): PortPolicy {
  // Conntrack takes these messages for invalid, so no stateful rule could admit them.
  const discovery = (icmpType: number): AclRule => {
    return { proto: 'icmp', icmpType, icmpCode: 0, stateless: true };
  };
  const acl = {
    ingress: [...policy.acl.ingress, { ...discovery(ROUTER_SOLICITATION), from: ['::/0'] }],
    egress: [...policy.acl.egress, { ...discovery(ROUTER_ADVERTISEMENT), to: ['::/0'] }],
  };
  if (Math.max(acl.ingress.length, acl.egress.length) > SPEC_LIMITS.rulesInDirection) {
    throw new TooLargeError('Its rules leave no room on the host for router discovery.');
  }
  return { ...policy, dhcpClientOnly: false, acl };
}

/** Admits everything that the pin does. Stateful rules stay, for the agent to judge turned connections by. */
export function inMonitorMode(policy: PortPolicy): PortPolicy {
  const admitting = (rules: AclRule[]): AclRule[] =>
    policy.untracked
      ? [{ proto: 'any', stateless: true }]
      : rules.filter(({ stateless }) => !stateless);
  const acl = { ingress: admitting(policy.acl.ingress), egress: admitting(policy.acl.egress) };
  return { ...policy, acl, defaultIngress: 'allow', defaultEgress: 'allow' };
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
