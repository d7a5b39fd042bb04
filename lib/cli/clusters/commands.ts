import { Command } from 'commander';

import type { Impact } from '@/lib/model/schemas/impact';
import type { Cluster } from '@/lib/resources/clusters/schema';

import { cloudOption, outputOption, print, signIn } from '../client';
import { addSettingOptions, dryRunOption, nodesOption, type Options, settingsOf } from './options';
import { clusterDescription, clusterTable, dryRunLines, type Shown } from './present';

interface Reply {
  cluster: Cluster;
  impact?: Impact;
}

const CLUSTERS = '/api/v1/clusters';

export function clusterPath(reference: string): string {
  // A URL would resolve these, and name another route.
  if (/^\.{0,2}$/.test(reference)) throw new Error('Give the name or the id of a cluster.');
  return `${CLUSTERS}/${encodeURIComponent(reference)}`;
}

export function clusterCommand(): Command {
  const cluster = new Command('cluster').description('manage the clusters behind load balancers');
  const subcommand = (usage: string, summary: string): Command =>
    cluster.command(usage).description(summary).addOption(cloudOption()).addOption(outputOption());

  addSettingOptions(
    subcommand('create <name>', 'create a cluster: a network and its nodes')
      .requiredOption('--network <network>', 'by id or name')
      .addOption(nodesOption().makeOptionMandatory()),
  ).action(create);
  addSettingOptions(
    subcommand('set <cluster>', 'change nodes or flags, and move the rules to match')
      .addOption(nodesOption())
      .addOption(dryRunOption()),
  ).action(set);
  subcommand('list', 'list clusters').action(list);
  subcommand('show <cluster>', 'show its load balancers, and who needs each port').action(show);
  subcommand('delete <cluster>', 'delete a cluster')
    .option('--cascade', 'delete its load balancers too')
    .addOption(dryRunOption())
    .action(remove);
  return cluster;
}

async function create(
  name: string,
  options: Options & { network: string },
  command: Command,
): Promise<void> {
  const api = await signIn(options);
  const body = { cluster: { ...settingsOf(command), name, network: options.network } };
  const { cluster } = await api.request<Reply>('POST', CLUSTERS, body);
  print(options.output, cluster, () => clusterTable([cluster]));
}

async function set(reference: string, options: Options, command: Command): Promise<void> {
  const api = await signIn(options);
  const path = `${clusterPath(reference)}?dry_run=${options.dryRun ?? false}`;
  const { cluster, impact } = await api.request<Reply>('PUT', path, {
    cluster: settingsOf(command),
  });
  print(options.output, { ...cluster, impact }, () =>
    [clusterTable([cluster]), ...dryRunLines(impact)].join('\n'),
  );
}

async function list(options: Options): Promise<void> {
  const api = await signIn(options);
  const { clusters } = await api.request<{ clusters: Cluster[] }>('GET', CLUSTERS);
  print(options.output, clusters, () => clusterTable(clusters));
}

async function show(reference: string, options: Options): Promise<void> {
  const api = await signIn(options);
  const path = clusterPath(reference);
  const shown: Shown = {
    ...(await api.request<Pick<Shown, 'cluster'>>('GET', path)),
    ...(await api.request<Pick<Shown, 'balancers'>>('GET', `${path}/balancers`)),
    backend: await api.request('GET', `${path}/ports`),
  };
  print(options.output, shown, () => clusterDescription(shown));
}

async function remove(reference: string, options: Options & { cascade?: boolean }): Promise<void> {
  const api = await signIn(options);
  const { dryRun = false, cascade = false } = options;
  const path = `${clusterPath(reference)}?dry_run=${dryRun}&cascade=${cascade}`;
  const impact = (await api.request<Partial<Reply> | undefined>('DELETE', path))?.impact;
  print(options.output, { deleted: !dryRun, impact }, () =>
    impact ? dryRunLines(impact).join('\n').trim() : `Cluster ${reference} deleted`,
  );
}
