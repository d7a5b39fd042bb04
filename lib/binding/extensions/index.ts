import type { ExtensionDriver } from '../drivers';
import { OperatorPolicyExtension, QuarantineExtension } from './operator-policy';
import { PortSecurityExtension } from './port-security';
import { SecurityGroupExtension } from './security-group';
import { VlanTransparentExtension } from './vlan-transparent';

/** In the order that they are validated. */
export const EXTENSION_DRIVERS: readonly ExtensionDriver[] = [
  new SecurityGroupExtension(),
  new VlanTransparentExtension(),
  new PortSecurityExtension(),
  new QuarantineExtension(),
  new OperatorPolicyExtension(),
];
