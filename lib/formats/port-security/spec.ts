import { z } from 'zod';

import { deviceName, flag, mac, optionalList, prefix, SPEC_LIMITS } from './fields';
import { type ManifestInstance, manifestInstanceSchema } from './instance';
import { type EgressRule, egressRule, type IngressRule, ingressRule } from './rule';

/** A further prefix that the port may use, under another MAC. Several ports may share one. */
export interface AddressPair {
  mac: string;
  ip: string;
}

/**
 * What a port may send and receive, wherever it is plugged in. It is plain JSON, with every default
 * filled in and every value in canonical form, and its schema gives it back unchanged.
 */
export interface PortPolicy {
  allowedMac: string;
  allowedIps: string[];
  allowedIp6: string[];
  addressPairs: AddressPair[];
  dhcpClientOnly: boolean;
  /** Admits all inbound ICMP with no rule for it. */
  allowIcmp: boolean;
  acl: { ingress: IngressRule[]; egress: EgressRule[] };
  defaultIngress: 'drop' | 'allow';
  defaultEgress: 'drop' | 'allow';
  /** For a switch with no connection tracking, where only stateless rules admit anything. */
  untracked?: true;
}

export interface PortSecuritySpec extends PortPolicy {
  tap: string;
  bridge: string;
  instance?: ManifestInstance;
}

const { addresses, rulesInDirection } = SPEC_LIMITS;
const fate = z.enum(['drop', 'allow']);

const policyFields = {
  allowedMac: mac,
  allowedIps: optionalList(prefix(4), addresses),
  allowedIp6: optionalList(prefix(6), addresses),
  addressPairs: optionalList(z.strictObject({ mac, ip: prefix() }), addresses),
  dhcpClientOnly: flag.default(false),
  allowIcmp: flag.default(true),
  acl: z
    .strictObject({
      ingress: optionalList(ingressRule, rulesInDirection),
      egress: optionalList(egressRule, rulesInDirection),
    })
    .nullish()
    .transform((acl) => acl ?? { ingress: [], egress: [] }),
  defaultIngress: fate.default('drop'),
  defaultEgress: fate.default('allow'),
};

/** Unlike a manifest, it may have no address: such a port can only ask for a DHCP lease. */
export const portPolicySchema: z.ZodType<PortPolicy> = z.strictObject({
  ...policyFields,
  untracked: z.literal(true).optional(),
});

export const portSecuritySpecSchema: z.ZodType<PortSecuritySpec> = z
  .strictObject({
    tap: deviceName,
    bridge: deviceName,
    ...policyFields,
    instance: manifestInstanceSchema.optional(),
  })
  .refine(({ allowedIps, allowedIp6 }) => allowedIps.length + allowedIp6.length > 0, {
    path: ['allowedIps'],
    message: 'at least one address is required, here or in allowedIp6',
  });
