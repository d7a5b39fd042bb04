import { Option } from 'commander';

import type { Impact } from '@/lib/model/schemas/impact';
import type { ApplyReport } from '@/lib/resources/clusters/schema';

import { harmless, print, signIn } from '../client';
import { asText, type FolderOptions, readFiles } from '../read-files';
import { clusterPath } from './commands';
import type { Options } from './options';
import { dryRunLines, reportLines } from './present';

export interface ClusterApplyOptions extends Options, FolderOptions {
  filename: string[];
  cluster?: string;
}

export function clusterOption(): Option {
  const help = "apply Kubernetes manifests to this cluster's load balancers; takes --prune";
  return new Option('--cluster <name>', help).conflicts(['local', 'host', 'set']);
}

/** `apply --cluster`: the files hold Kubernetes manifests. */
export async function applyToCluster(cluster: string, options: ClusterApplyOptions): Promise<void> {
  // An empty list is welcome here: with --prune it removes the last balancer.
  const files = (await readFiles(options.filename, options)).map(asText);
  const api = await signIn(options);
  const path = `${clusterPath(cluster)}/apply?dry_run=${options.dryRun ?? false}`;
  const body = { files, prune: options.prune };
  const report = await api.request<ApplyReport & { impact?: Impact }>('POST', path, body);
  print(options.output, report, () =>
    [...reportLines(report), ...dryRunLines(report.impact)].join('\n'),
  );
  for (const notice of report.notices) console.error(`Warning: ${harmless(notice)}`);
}
