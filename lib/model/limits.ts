export interface Limits {
  requestBytes: number;
  importBytes: number;
  importRules: number;
  jsonDepth: number;
  yamlAliases: number;
  bulkItems: number;
  portGroupRanges: number;
  addressGroupAddresses: number;
  blockListAddresses: number;
  operatorPolicies: number;
  operatorRules: number;
  passRules: number;
  addressPairs: number;
  fixedIps: number;
  failedSignIns: number;
  clusters: number;
  clusterManifests: number;
  balancerRules: number;
  matrixGroups: number;
  matrixPeers: number;
}

export const DEFAULT_LIMITS: Limits = {
  requestBytes: 2 * 1024 * 1024,
  importBytes: 50 * 1024 * 1024,
  importRules: 100_000,
  jsonDepth: 64,
  yamlAliases: 100,
  bulkItems: 1000,
  portGroupRanges: 1000,
  addressGroupAddresses: 10_000,
  blockListAddresses: 50_000,
  operatorPolicies: 500,
  operatorRules: 2000,
  passRules: 100,
  addressPairs: 10,
  fixedIps: 32,
  failedSignIns: 10,
  clusters: 20,
  clusterManifests: 10_000,
  balancerRules: 500,
  matrixGroups: 150,
  matrixPeers: 500,
};

export const BODY_TOO_LARGE = 'The body is larger than the limit';

export function bodyTooLarge(limit: number): string {
  return `${BODY_TOO_LARGE} of ${limit} bytes.`;
}
