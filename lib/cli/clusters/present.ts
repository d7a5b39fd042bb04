import type { Impact } from '@/lib/model/schemas/impact';
import { formatRanges } from '@/lib/policy/port-set';
import type { NeededPort, PortUse } from '@/lib/resources/clusters/ports';
import type { ApplyReport, Balancer, Cluster } from '@/lib/resources/clusters/schema';

import { harmless, table } from '../client';
import { impactLines } from '../impact-lines';

export interface Shown {
  cluster: Cluster;
  balancers: Balancer[];
  backend: PortUse & { ports: NeededPort[] };
}

export function clusterTable(clusters: readonly Cluster[]): string {
  return table([
    ['NAME', 'NODES', 'BACKEND GROUP', 'PORT MODE', 'ID'],
    ...clusters.map((each) => [
      each.name,
      each.nodes.length,
      backendOf(each),
      modeOf(each),
      each.id,
    ]),
  ]);
}

export function clusterDescription({ cluster, balancers, backend }: Shown): string {
  const figure = (count: number): string => count.toLocaleString('en');
  const summary = table([
    ['Name:', cluster.name],
    ['ID:', cluster.id],
    ['Nodes:', cluster.nodes.length],
    ['Backend group:', backendOf(cluster)],
    ['Port mode:', modeOf(cluster)],
    ['Backend ports:', `${figure(backend.needed)} needed, ${figure(backend.open)} open`],
    ...backend.protocols.map(({ protocol, open }) => [`  ${protocol}`, formatRanges(open)]),
    [
      'Backend rules:',
      `${backend.rules} (${backend.rules_with_a_group_each} with a group per balancer)`,
    ],
  ]);
  const listed = balancers.map(({ name, type, addresses, listeners, interface_id }) => [
    name,
    type,
    addresses.join(', '),
    listeners.map(({ protocol, port }) => `${port}/${protocol}`).join(', '),
    interface_id,
  ]);
  const ports = backend.ports.map(({ protocol, port, users }) => [
    `${port ?? 'all'}/${protocol}`,
    [
      ...new Set(
        users.map((user) => user.service + (user.purpose === 'health' ? ' (health)' : '')),
      ),
    ].join(', '),
  ]);
  return [
    summary,
    listed.length > 0 &&
      table([['BALANCER', 'TYPE', 'ADDRESSES', 'LISTENS ON', 'INTERFACE'], ...listed]),
    ports.length > 0 && table([['PORT', 'NEEDED BY'], ...ports]),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function reportLines({
  manifests,
  balancers,
  ignored,
  backend_rules,
}: ApplyReport): string[] {
  return [
    ...manifests.map(({ name, result }) => `${name} ${result}`),
    ...ignored.map(({ manifest, reason }) => `${manifest} ignored: ${reason}`),
    ...balancers.map(({ name, result }) => `Load balancer ${name} ${result}`),
    `Backend rules: ${backend_rules.added} added, ${backend_rules.removed} removed`,
  ].map(harmless);
}

/** Nothing, unless it was a dry run. */
export function dryRunLines(impact: Impact | undefined): string[] {
  if (!impact) return [];
  const lines = impactLines(impact);
  const traffic = lines.length > 0 ? lines : ['No traffic would change.'];
  return ['', ...traffic, 'This was a dry run: nothing was changed.'];
}

function backendOf({ enable_backend_security_group, backend_security_groups }: Cluster): string {
  return enable_backend_security_group
    ? backend_security_groups.join(', ') || 'generated'
    : 'disabled';
}

function modeOf({ backend_port_mode, backend_traffic_port_ranges }: Cluster): string {
  return `${backend_port_mode} ${backend_traffic_port_ranges}`.trim();
}
