export { SPEC_LIMITS } from './fields';
export {
  API_VERSION,
  isPortSecurityKind,
  KIND,
  type PortSecurity,
  portSecuritySchema,
  readPortSecurities,
  writePortSecurities,
} from './manifest';
export { findPinConflict } from './pins';
export { type AclRule, type EgressRule, type IngressRule, remotesOf } from './rule';
export {
  type AddressPair,
  type PortPolicy,
  portPolicySchema,
  type PortSecuritySpec,
  portSecuritySpecSchema,
} from './spec';
