import { api } from './api';
import { balancers } from './balancers';
import { coverage } from './coverage';
import { importRules, importToOvn } from './import';
import { portSecurity } from './port-security';
import { preview } from './preview';
import type { Benchmark } from './support/benchmark';

/** By the name that `npm run bench -- NAME` takes. */
export const BENCHMARKS: Record<string, Benchmark> = {
  api,
  balancers,
  coverage,
  import: importRules,
  'import-to-ovn': importToOvn,
  'port-security': portSecurity,
  preview,
};
