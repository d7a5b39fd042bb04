import { agents } from './agents';
import { api } from './api';
import { balancers } from './balancers';
import { clients } from './clients';
import { coverage } from './coverage';
import { failover } from './failover';
import { growth, growthInOneProject, largeInstallation } from './growth';
import { importRules, importToOvn } from './import';
import { limits } from './limits';
import { blockList } from './operator/block-list';
import { denyForAll } from './operator/deny-for-all';
import { packets } from './packets';
import { portSecurity } from './port-security';
import { preview } from './preview';
import { stalls } from './stalls';
import type { Benchmark } from './support/benchmark';
import { history } from './traffic/history';
import { ingest } from './traffic/ingest';
import { watching } from './traffic/watching';

/** By the name that `npm run bench -- NAME` takes. */
export const BENCHMARKS: Record<string, Benchmark> = {
  agents,
  api,
  balancers,
  'block-list': blockList,
  clients,
  coverage,
  'deny-for-all': denyForAll,
  failover,
  growth,
  'growth-in-one-project': growthInOneProject,
  import: importRules,
  'import-to-ovn': importToOvn,
  'large-installation': largeInstallation,
  limits,
  packets,
  'port-security': portSecurity,
  preview,
  stalls,
  'traffic-history': history,
  'traffic-ingest': ingest,
  'traffic-watching': watching,
};
