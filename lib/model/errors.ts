/** Every refusal, with its HTTP status. The names are Neutron's wherever it has one. */
const STATUS_BY_CODE = {
  AddressesAlreadyExist: 400,
  AddrFormatError: 400,
  AllowedAddressPairExhausted: 400,
  AllowedAddressPairsMissingIP: 400,
  BadRequest: 400,
  DuplicateAddressPairInRequest: 400,
  HTTPBadRequest: 400,
  InvalidActionForType: 400,
  InvalidAllocationPool: 400,
  InvalidCIDR: 400,
  InvalidInput: 400,
  InvalidLogResourceType: 400,
  InvalidResourceConstraint: 400,
  InvalidIpForNetwork: 400,
  InvalidIpForSubnet: 400,
  LimitExceeded: 400,
  MalformedRequestBody: 400,
  OutOfBoundsAllocationPool: 400,
  PortsAlreadyExist: 400,
  PortSecurityAndIPRequiredForSecurityGroups: 400,
  SecurityGroupEthertypeConflictWithProtocol: 400,
  SecurityGroupInvalidIcmpValue: 400,
  SecurityGroupInvalidPortRange: 400,
  SecurityGroupInvalidPortValue: 400,
  SecurityGroupInvalidProtocolForPort: 400,
  SecurityGroupMissingIcmpType: 400,
  SecurityGroupMultipleRemoteEntites: 400,
  SecurityGroupProtocolRequiredWithPorts: 400,
  SecurityGroupRuleInvalidEtherType: 400,
  SecurityGroupRuleInvalidProtocol: 400,
  SecurityGroupRuleParameterConflict: 400,

  Unauthorized: 401,
  PolicyNotAuthorized: 403,

  AddressesNotFound: 404,
  AddressGroupNotFound: 404,
  AgentNotFound: 404,
  BalancerNotFound: 404,
  ClusterNotFound: 404,
  GuardrailNotFound: 404,
  HostNotFound: 404,
  HTTPNotFound: 404,
  NetworkNotFound: 404,
  OperatorPolicyNotFound: 404,
  PortGroupNotFound: 404,
  PortNotFound: 404,
  PortSecurityNotFound: 404,
  PortsNotFound: 404,
  ProjectNotFound: 404,
  RbacPolicyNotFound: 404,
  LogResourceNotFound: 404,
  ResourceNotFound: 404,
  TargetResourceNotFound: 404,
  SecurityGroupNotFound: 404,
  SecurityGroupRuleNotFound: 404,
  SubnetNotFound: 404,
  TagNotFound: 404,

  HTTPMethodNotAllowed: 405,

  AddressGroupInUse: 409,
  AddressPairAndPortSecurityRequired: 409,
  ClusterInUse: 409,
  ConfirmationRequired: 409,
  Conflict: 409,
  DuplicateRbacPolicy: 409,
  DuplicateSecurityGroupRuleInPost: 409,
  FlatNetworkInUse: 409,
  GatewayConflictWithAllocationPools: 409,
  GuardrailViolation: 409,
  HostInUse: 409,
  ImpactChanged: 409,
  IpAddressAlreadyAllocated: 409,
  IpAddressGenerationFailure: 409,
  MacAddressInUse: 409,
  ManagedByCluster: 409,
  NetworkInUse: 409,
  NotEnforceable: 409,
  OverlappingAllocationPools: 409,
  OverQuota: 409,
  PortBound: 409,
  PortGroupInUse: 409,
  PortSecurityPortHasSecurityGroup: 409,
  ProjectInUse: 409,
  RbacPolicyInUse: 409,
  SecurityGroupCannotRemoveDefault: 409,
  SecurityGroupCannotUpdateDefault: 409,
  SecurityGroupConflict: 409,
  SecurityGroupDefaultAlreadyExists: 409,
  SecurityGroupInUse: 409,
  SecurityGroupRuleExists: 409,
  SubnetInUse: 409,
  TunnelIdInUse: 409,
  VlanIdInUse: 409,

  RevisionNumberConstraintFailed: 412,
  RequestEntityTooLarge: 413,
  TooManyRequests: 429,
  InternalServerError: 500,
  ServiceUnavailable: 503,
} as const;

export type ErrorCode = keyof typeof STATUS_BY_CODE;
export type ErrorStatus = (typeof STATUS_BY_CODE)[ErrorCode];

export interface FieldProblem {
  /** A path such as `ports[2].port_range_min`. */
  field: string;
  message: string;
}

/** Something that stands in the way of a change, and that the caller may see. */
export interface Blocker {
  kind: 'security_group' | 'interface' | 'network' | 'cluster';
  id: string;
  name: string;
}

export interface ErrorDetails {
  fields?: FieldProblem[];
  blockers?: Blocker[];
}

const BRAND = Symbol.for('portcullis.service-error');

export class ServiceError extends Error {
  readonly [BRAND] = true;
  readonly status: ErrorStatus;

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details: ErrorDetails = {},
  ) {
    super(message);
    this.status = STATUS_BY_CODE[code];
  }
}

export function fieldError(code: ErrorCode, field: string, message: string): ServiceError {
  return new ServiceError(code, message, { fields: [{ field, message }] });
}

/** Next gives pages their own copy of this module, so `instanceof` would miss some errors. */
export function isServiceError(error: unknown): error is ServiceError {
  return typeof error === 'object' && error !== null && BRAND in error;
}
