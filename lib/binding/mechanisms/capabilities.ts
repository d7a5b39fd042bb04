import type { Backend, Capabilities } from '@/lib/compile/backends/backend';

import { isOperatorExtension } from '../extensions/operator-policy';
import { PORT_SECURITY } from '../extensions/port-security';
import { SECURITY_GROUP } from '../extensions/security-group';
import { VLAN_TRANSPARENT } from '../extensions/vlan-transparent';
import type { Objection, Port } from '../model';

interface Need extends Objection {
  extension: string;
  isNeededBy(port: Port): boolean;
}

/** For each capability: who needs it, and what a driver says whose backend lacks it. */
const NEEDS: Record<keyof Capabilities, Need> = {
  tracksConnections: {
    extension: SECURITY_GROUP,
    isNeededBy: ({ groups }) => groups.some(({ stateful }) => stateful),
    reason: 'it cannot track connections, and a group is stateful',
    remedy: 'Use stateless groups, with rules for the replies.',
  },
  pinsOtherMacs: {
    extension: PORT_SECURITY,
    isNeededBy: ({ mac, pairs }) => pairs.some((pair) => pair.mac !== mac),
    reason: 'it pins an interface to one MAC, and an address pair has another',
    remedy: "Give the pair the interface's own MAC.",
  },
  pinsWithoutAddress: {
    extension: PORT_SECURITY,
    isNeededBy: ({ fixedIps, pairs }) => fixedIps.length + pairs.length === 0,
    reason: 'it pins an interface to its addresses',
    remedy: 'Give the interface one.',
  },
  passesVlanTags: {
    extension: VLAN_TRANSPARENT,
    isNeededBy: () => true,
    reason: 'its guards drop tagged frames',
    remedy: 'Use an OVN host.',
  },
};

/** Undefined for an extension that is no matter of the backend's. */
export function canEnforce(
  { capabilities }: Backend,
  alias: string,
  port: Port,
): true | Objection | undefined {
  if (isOperatorExtension(alias)) return true;
  const needs = Object.entries(NEEDS).filter(([, { extension }]) => extension === alias);
  if (needs.length === 0) return undefined;
  const [, unmet] =
    needs.find(
      ([name, need]) => !capabilities[name as keyof Capabilities] && need.isNeededBy(port),
    ) ?? [];
  return unmet ? { reason: unmet.reason, remedy: unmet.remedy } : true;
}
