import { grantRole } from '@/lib/identity/assignments';
import { systemActor } from '@/lib/identity/guards';
import { createProject } from '@/lib/identity/projects';
import { createUser } from '@/lib/identity/users';
import type { Write } from '@/lib/model/context';
import type { Runtime } from '@/lib/runtime';

import { DEMO_ACCOUNTS } from './accounts';
import { replayHistory } from './history';
import { sampleHost } from './ovs-host';
import { sampleRack } from './rack';
import { port, SampleBuilder } from './sample-builder';

/** What the operator shares with every project. */
interface Commons {
  kubernetes: string;
  offices: string;
}

/** Fills an empty database. One that has been used is left as it is. */
export async function loadSampleData(
  runtime: Runtime,
  { hasLab, onStart }: { hasLab: boolean; onStart(): void },
): Promise<void> {
  if (await runtime.db.project.findFirst()) return;
  onStart();
  await runtime.write(systemActor('sample data'), async (write) => {
    const projects = await createAccounts(write);
    const commons = await operatorObjects(new SampleBuilder(write, projects.admin));
    await storefront(new SampleBuilder(write, projects.storefront), commons);
    await payments(new SampleBuilder(write, projects.payments), commons);
    if (!hasLab) return;
    await sampleHost(write, new SampleBuilder(write, projects.admin));
    await sampleRack(write, new SampleBuilder(write, projects.admin));
  });
  await replayHistory(runtime);
}

async function createAccounts(
  write: Write,
): Promise<Record<'admin' | 'storefront' | 'payments', string>> {
  const project = async (name: string, description: string): Promise<string> =>
    (await createProject(write, { name, description })).id;
  const projects = {
    admin: await project('admin', "The operators' own project"),
    storefront: await project('storefront', 'The public shop'),
    payments: await project('payments', 'Card payments and the ledger'),
  };
  for (const { userName, summary, project: home, role } of DEMO_ACCOUNTS) {
    const project_id = projects[home];
    const user = await createUser(write, {
      name: userName,
      description: summary,
      default_project_id: project_id,
    });
    await grantRole(write, { user_id: user.id, project_id, role });
  }
  return projects;
}

async function operatorObjects(make: SampleBuilder): Promise<Commons> {
  const kubernetes = await make.portGroup(
    'kubernetes-control-plane',
    '2379-2380, 6443, 10250, 10257, 10259',
    'etcd, the API server, the kubelet, the controller manager and the scheduler',
  );
  const offices = await make.addressGroup(
    'offices',
    ['198.51.100.0/24', '2001:db8:ff::/48'],
    'The offices and the VPN',
  );
  await make.share('port_group', kubernetes, '*');
  await make.share('address_group', offices, '*');
  return { kubernetes, offices };
}

async function storefront(make: SampleBuilder, { offices }: Commons): Promise<void> {
  const webPorts = await make.portGroup('web', '80, 443', 'HTTP and HTTPS');
  const appPorts = await make.portGroup('app-services', '8080, 8443', 'The API and its workers');
  const dataPorts = await make.portGroup('data-stores', '5432, 6379', 'PostgreSQL and Redis');
  const metrics = await make.portGroup('metrics', '9100, 9113, 9187', 'Prometheus exporters');
  await make.share('port_group', metrics, 'payments');
  await make.portGroup('mail', '25, 587', 'From when the shop sent its own mail');

  const bastion = await make.securityGroup('bastion', 'The way in for administrators', [
    { description: 'SSH from the offices', ...port(22), remote_address_group_id: offices },
    { description: 'WireGuard', protocol: 'udp', ...port(51820) },
  ]);
  const managed = await make.securityGroup(
    'managed',
    'Administration and monitoring of every host',
    [
      { description: 'SSH through the bastion', ...port(22), remote_group_id: bastion },
      { description: 'Scraping', port_group_id: metrics, remote_ip_prefix: '10.0.0.0/8' },
      { description: 'Ping', protocol: 'icmp', port_range_min: 8, remote_ip_prefix: '10.0.0.0/8' },
    ],
  );
  const web = await make.securityGroup('web', 'The public web servers', [
    { description: 'The shop', port_group_id: webPorts },
    { description: 'The shop', port_group_id: webPorts, ethertype: 'IPv6' },
    { description: 'HTTP/3', protocol: 'udp', ...port(443) },
  ]);
  const app = await make.securityGroup('app', 'The application servers', [
    { description: 'Calls from the web tier', port_group_id: appPorts, remote_group_id: web },
  ]);
  const database = await make.securityGroup('database', 'PostgreSQL and Redis', [
    { description: 'Queries from the app tier', port_group_id: dataPorts, remote_group_id: app },
  ]);

  const network = await make.network('shop', 'All three tiers', ['10.10.0.0/24', 'fd00:10::/64']);
  await make.guest(network, 'bastion', ['10.10.0.5'], [bastion]);
  await make.guest(network, 'web-1', ['10.10.0.11', 'fd00:10::11'], [web, managed]);
  await make.guest(network, 'web-2', ['10.10.0.12', 'fd00:10::12'], [web, managed]);
  await make.guest(network, 'app-1', ['10.10.0.21'], [app, managed]);
  await make.guest(network, 'db-1', ['10.10.0.31'], [database, managed]);
  await make.guest(network, 'batch-1', ['10.10.0.41']);
}

async function payments(make: SampleBuilder, { kubernetes, offices }: Commons): Promise<void> {
  const web = await make.securityGroup('web', 'The payment gateway', [
    { description: 'Checkout', ...port(443) },
    { description: 'Callbacks from the acquirer', ...port(443), remote_ip_prefix: '192.0.2.0/24' },
  ]);
  const app = await make.securityGroup('app', 'The cluster that runs the ledger', [
    { description: 'Control plane', port_group_id: kubernetes, remote_ip_prefix: '10.20.0.0/24' },
    { description: 'kubectl', ...port(6443), remote_address_group_id: offices },
    { description: 'Node ports', ...port(30000, 32767), remote_group_id: web },
    ...[8080, 8443, 9090].map((number) => ({
      description: 'Ledger API',
      ...port(number),
      remote_group_id: web,
    })),
  ]);
  const auditors = await make.addressGroup('auditors', [], 'Filled in during the yearly audit');
  const database = await make.securityGroup('database', 'The ledger', [
    {
      description: 'Read-only access for the audit',
      ...port(5432),
      remote_address_group_id: auditors,
    },
    { description: 'Queries from the cluster', ...port(5432), remote_group_id: app },
  ]);

  const network = await make.network('ledger', 'All three tiers', ['10.20.0.0/24']);
  await make.guest(network, 'web-1', ['10.20.0.11'], [web]);
  await make.guest(network, 'app-1', ['10.20.0.21'], [app]);
  await make.guest(network, 'db-1', ['10.20.0.31'], [database]);
}
