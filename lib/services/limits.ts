export interface Limits {
  requestBytes: number;
  importBytes: number;
  importRules: number;
  jsonDepth: number;
  bulkItems: number;
  portGroupRanges: number;
  addressGroupAddresses: number;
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
  bulkItems: 1000,
  portGroupRanges: 1000,
  addressGroupAddresses: 10_000,
  addressPairs: 10,
  fixedIps: 32,
  failedSignIns: 10,
  clusters: 20,
  clusterManifests: 10_000,
  balancerRules: 500,
  matrixGroups: 150,
  matrixPeers: 500,
};
